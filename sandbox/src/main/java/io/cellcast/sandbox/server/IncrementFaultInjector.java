package io.cellcast.sandbox.server;

import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hbase.MultiActionResultTooLarge;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A region coprocessor for fault tests. It fails the first increment of rows {@code before} and
 * {@code too-large} before it is applied, and that of row {@code after} afterwards.
 */
public final class IncrementFaultInjector implements RegionCoprocessor, RegionObserver {
  private final Set<String> failedKeys = ConcurrentHashMap.newKeySet();

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  @SuppressWarnings("deprecation") // HBase 2.2 has only this overload.
  public @Nullable Result preIncrement(
      ObserverContext<RegionCoprocessorEnvironment> context, Increment increment)
      throws IOException {
    if (isFirstIncrement(increment, "before")) {
      throw new RegionTooBusyException("injected rejection");
    }
    if (isFirstIncrement(increment, "too-large")) {
      throw new MultiActionResultTooLarge("injected size limit");
    }
    return null;
  }

  @Override
  @SuppressWarnings("deprecation")
  public Result postIncrement(
      ObserverContext<RegionCoprocessorEnvironment> context, Increment increment, Result result)
      throws IOException {
    if (isFirstIncrement(increment, "after")) {
      throw new IOException("injected failure");
    }
    return result;
  }

  private boolean isFirstIncrement(Increment increment, String key) {
    return Bytes.toString(increment.getRow()).equals(key) && failedKeys.add(key);
  }
}
