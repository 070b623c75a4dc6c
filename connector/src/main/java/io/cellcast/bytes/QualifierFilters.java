package io.cellcast.bytes;

import java.util.List;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;

/** Converts qualifier ranges, in the form of {@link KeyRanges}, to HBase filters. */
public final class QualifierFilters {
  private QualifierFilters() {}

  /** Returns filters, all of which must pass in this order, that seek to {@code range}. */
  public static List<Filter> createSeekingFilters(Range<ImmutableBytes> range) {
    if (range.lowerEndpoint().isEmpty()) {
      return List.of(createRangeFilter(range));
    }
    // A seek from a put in the empty qualifier would pass the family delete markers after it.
    return List.of(
        new QualifierFilter(CompareOperator.NOT_EQUAL, new BinaryComparator(new byte[0])),
        deferSeek(createRangeFilter(range)));
  }

  /**
   * A filter list requests seek hints from its own members even after one has rejected the cell.
   */
  public static Filter deferSeek(Filter filter) {
    return new FilterList(filter);
  }

  public static Filter createRangeFilter(Range<ImmutableBytes> range) {
    return new ColumnRangeFilter(
        range.lowerEndpoint().bytes(),
        true,
        range.hasUpperBound() ? range.upperEndpoint().bytes() : null,
        false);
  }
}
