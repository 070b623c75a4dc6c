package io.cellcast.spark.read;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.hbase.RowIterator;
import io.cellcast.pushdown.ScanFactory;
import java.io.Serializable;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;

/** Reads a segment in several steps, so as to skip rows that cannot affect the query's result. */
sealed interface ScanStrategy extends Serializable permits PrefixSkipScan, ChangedRowScan {
  /** Each step sends the remaining key ranges again, which is too slow for more than these. */
  int MAX_RANGE_COUNT = 1024;

  RowIterator open(HBaseInputPartition.Segment segment, ScanFactory scanFactory);

  /** Whether a few seeks read all that is needed of {@code keyRange}, however large it is. */
  default boolean skipsRange(Range<ImmutableBytes> keyRange) {
    return false;
  }

  /** Returns the text for EXPLAIN. */
  String describe();
}
