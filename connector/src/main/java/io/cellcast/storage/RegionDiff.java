package io.cellcast.storage;

import io.cellcast.bytes.ImmutableBytes;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;

/** A key range that lies within one region in each of two snapshots. It is serialized to tasks. */
public interface RegionDiff extends Serializable {
  Range<ImmutableBytes> keyRange();

  /** The region whose files suggest split points. It may extend past {@link #keyRange}. */
  SnapshotService.Region laterRegion();

  /** About how many bytes a comparison of {@code families} (empty for all) reads. */
  long estimateReadBytes(List<ImmutableBytes> families);

  /**
   * The rows that appear, disappear, or differ in the value of a compared cell. Each snapshot is
   * read as of its creation time.
   *
   * @param template the families and the time range
   * @param ranges sorted, and within {@link #keyRange}
   */
  ChangeIterator readChanges(
      Configuration conf,
      Scan template,
      List<Range<ImmutableBytes>> ranges,
      Predicate<Cell> isCompared)
      throws IOException;
}
