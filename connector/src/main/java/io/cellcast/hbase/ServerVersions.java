package io.cellcast.hbase;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hbase.thirdparty.com.google.common.cache.Cache;
import org.apache.hbase.thirdparty.com.google.common.cache.CacheBuilder;

/** Determines from a cluster's HBase version whether its servers have a known bug. */
public final class ServerVersions {
  private static final Pattern VERSION =
      Pattern.compile("(\\d{1,9})\\.(\\d{1,9})\\.(\\d{1,9})(.*)");
  private static final Pattern PRERELEASE = Pattern.compile("alpha|beta|SNAPSHOT");
  private static final Cache<ConnectionSpec, String> VERSION_CACHE =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(10)).build();

  private ServerVersions() {}

  /**
   * Whether a flush can split a row of a scan (HBASE-29254). True if the version is unavailable.
   */
  public static boolean canSplitRowsOnFlush(ConnectionSpec connectionSpec) {
    String version = VERSION_CACHE.getIfPresent(connectionSpec);
    if (version == null) {
      try {
        version = new HBaseAdminClient(connectionSpec).fetchVersion();
      } catch (UncheckedIOException e) {
        return true;
      }
      VERSION_CACHE.put(connectionSpec, version);
    }
    return canSplitRowsOnFlush(version);
  }

  /** The fix is in 2.5.12, 2.6.3 and all later releases. A prerelease may precede it. */
  static boolean canSplitRowsOnFlush(String version) {
    Matcher matcher = VERSION.matcher(version);
    if (!matcher.matches() || PRERELEASE.matcher(matcher.group(4)).find()) {
      return true;
    }
    int major = Integer.parseInt(matcher.group(1));
    int minor = Integer.parseInt(matcher.group(2));
    int patch = Integer.parseInt(matcher.group(3));
    if (major != 2) {
      return major < 2;
    }
    return minor < 5 || (minor == 5 && patch < 12) || (minor == 6 && patch < 3);
  }
}
