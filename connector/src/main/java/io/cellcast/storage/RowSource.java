package io.cellcast.storage;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.hbase.RowIterator;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.client.Scan;

/** A serializable source from which a task reads rows. */
public interface RowSource extends Serializable {
  RowIterator scan(Scan scan) throws IOException;

  /**
   * Scans for a sample, in bounded memory. Consecutive results may be parts of one row, a retry may
   * skip the rest of a row, and rows may follow the scan's limit. Modifies {@code scan}.
   */
  default RowIterator scanPartialRows(Scan scan) throws IOException {
    return scan(scan);
  }

  /** Gets {@code keys} with the settings of {@code template}; empty if only scans are supported. */
  default Optional<RowIterator> getRows(List<ImmutableBytes> keys, Scan template) {
    return Optional.empty();
  }

  /**
   * Keys that divide this source into at most {@code maxSplitCount} even parts; empty if unknown.
   */
  default List<ImmutableBytes> findSplitPoints(int maxSplitCount) {
    return List.of();
  }
}
