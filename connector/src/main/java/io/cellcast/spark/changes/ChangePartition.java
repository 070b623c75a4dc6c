package io.cellcast.spark.changes;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.storage.RegionDiff;
import java.io.Serializable;
import java.util.List;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.apache.spark.sql.connector.read.InputPartition;

/** The key ranges that one task compares. */
record ChangePartition(List<DiffRead> reads) implements InputPartition {
  /** Sorted key ranges within {@code diff}. */
  record DiffRead(RegionDiff diff, List<Range<ImmutableBytes>> ranges, long sizeInBytes)
      implements Serializable {}
}
