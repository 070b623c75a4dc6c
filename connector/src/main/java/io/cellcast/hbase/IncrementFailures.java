package io.cellcast.hbase;

import io.cellcast.bytes.ImmutableBytes;
import java.io.IOException;
import java.net.ConnectException;
import java.util.List;
import org.apache.hadoop.hbase.CallDroppedException;
import org.apache.hadoop.hbase.CallQueueTooBigException;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.MultiActionResultTooLarge;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.ipc.FailedServerException;
import org.apache.hadoop.hbase.ipc.ServerNotRunningYetException;
import org.apache.hadoop.hbase.quotas.RpcThrottlingException;

/**
 * Decides whether a failed increment may be resent. HBase's nonces do not make that safe: each call
 * of the client generates new ones, and a server's nonces do not move with a region.
 */
final class IncrementFailures {
  /** These occur before the region applies a mutation. */
  private static final List<Class<? extends IOException>> REJECTIONS =
      List.of(
          NotServingRegionException.class,
          RegionTooBusyException.class,
          RpcThrottlingException.class,
          CallQueueTooBigException.class,
          CallDroppedException.class,
          // The earlier actions of the request have reached its limit on bytes read or returned.
          MultiActionResultTooLarge.class,
          ServerNotRunningYetException.class,
          FailedServerException.class,
          ConnectException.class);

  private IncrementFailures() {}

  /** Returns if {@code failure} proves that HBase did not apply {@code increment}, else throws. */
  static void requireResendable(HBaseTableClient table, Increment increment, IOException failure) {
    if (REJECTIONS.stream().anyMatch(type -> ExceptionTranslator.isCausedBy(failure, type))) {
      return;
    }
    String outcome =
        ExceptionTranslator.isCausedBy(failure, DoNotRetryIOException.class)
            ? "HBase rejected it"
            : "HBase may have applied it, so it was not sent again";
    throw ExceptionTranslator.toUncheckedException(
        ("The increment of row '%s' in table '%s' failed (%s). %s. Other rows may be counted"
                + " already: check the counters before you run the job again.")
            .formatted(
                ImmutableBytes.of(increment.getRow()),
                table.name(),
                ExceptionTranslator.getRootMessage(failure),
                outcome),
        failure);
  }
}
