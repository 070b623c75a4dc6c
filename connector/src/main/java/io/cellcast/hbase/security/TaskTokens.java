package io.cellcast.hbase.security;

import io.cellcast.hbase.ConnectionSpec;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.apache.hadoop.security.token.Token;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The delegation tokens that a cluster's tasks carry. They are obtained while a query is planned,
 * because Spark serializes tasks on its scheduler's threads, and aborts the job if that fails.
 */
public final class TaskTokens {
  private static final Logger LOG = LoggerFactory.getLogger(TaskTokens.class);
  private static final Pattern LOCAL_MASTER = Pattern.compile("local(\\[.*)?");
  private static final Duration REFRESH_INTERVAL = Duration.ofHours(1);

  public record TokenSet(
      @Nullable Token<?> hbaseToken, List<Token<?>> fileTokens, long obtainedNanos) {}

  private final AtomicBoolean refreshing = new AtomicBoolean();
  private volatile @Nullable TokenSet currentTokens;

  /**
   * Blocks on the token RPCs, unless {@link DelegationTokenCache} has recent tokens or none are
   * required.
   */
  public void obtainTokens(ConnectionSpec connectionSpec) {
    if (!requiresTokens(connectionSpec)) {
      return;
    }
    currentTokens =
        new TokenSet(
            connectionSpec.isSecured() ? DelegationTokenCache.getHBaseToken(connectionSpec) : null,
            requiresFileTokens(connectionSpec)
                ? connectionSpec.directories().stream()
                    .flatMap(
                        directory ->
                            DelegationTokenCache.getFileSystemTokens(connectionSpec, directory)
                                .stream())
                    .toList()
                : List.of(),
            System.nanoTime());
  }

  /** Never blocks. For a plan that runs for hours, it refreshes the tokens in the background. */
  public TokenSet getTokens(ConnectionSpec connectionSpec) {
    TokenSet tokens = currentTokens;
    if (tokens == null) {
      if (requiresTokens(connectionSpec)) {
        throw new IllegalStateException(
            "A task for HBase at %s was serialized before ConnectionSpec.obtainTokens was called"
                .formatted(connectionSpec));
      }
      return new TokenSet(null, List.of(), System.nanoTime());
    }
    if (System.nanoTime() - tokens.obtainedNanos() > REFRESH_INTERVAL.toNanos()
        && refreshing.compareAndSet(false, true)) {
      var unused = CompletableFuture.runAsync(() -> refreshTokens(connectionSpec));
    }
    return tokens;
  }

  private void refreshTokens(ConnectionSpec connectionSpec) {
    try {
      obtainTokens(connectionSpec);
    } catch (RuntimeException e) {
      LOG.warn(
          "Cannot refresh the tokens for HBase at {}; the next task retries", connectionSpec, e);
    } finally {
      refreshing.set(false);
    }
  }

  private static boolean requiresTokens(ConnectionSpec connectionSpec) {
    SparkEnv sparkEnv = SparkEnv.get();
    return (connectionSpec.isSecured() || requiresFileTokens(connectionSpec))
        && sparkEnv != null
        && !LOCAL_MASTER.matcher(sparkEnv.conf().get("spark.master")).matches();
  }

  private static boolean requiresFileTokens(ConnectionSpec connectionSpec) {
    return !connectionSpec.directories().isEmpty()
        && UserAuthenticator.hasTicket(connectionSpec.user());
  }
}
