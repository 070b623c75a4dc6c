package io.cellcast.sampling;

import io.cellcast.bytes.ImmutableBytes;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultipleColumnPrefixFilter;

/** Recognizes a table that Apache Phoenix manages. */
final class PhoenixDetector {
  private static final String COPROCESSOR_PACKAGE = "org.apache.phoenix.";
  private static final List<ImmutableBytes> MARKER_QUALIFIERS =
      List.of(ImmutableBytes.of("_0"), ImmutableBytes.of(new byte[4]));
  private static final byte[] MARKER_VALUE = {'x'};

  private PhoenixDetector() {}

  static boolean hasCoprocessor(TableDescriptor descriptor) {
    return descriptor.getCoprocessorDescriptors().stream()
        .anyMatch(coprocessor -> coprocessor.getClassName().startsWith(COPROCESSOR_PACKAGE));
  }

  /** Whether this is the cell that Phoenix writes to the first family of every row. */
  static boolean isMarker(Cell cell) {
    return CellUtil.matchingValue(cell, MARKER_VALUE)
        && MARKER_QUALIFIERS.contains(ImmutableBytes.of(CellUtil.cloneQualifier(cell)));
  }

  /** Passes markers, and each row's first cell so that a scan's row limit bounds its work. */
  static Filter createMarkerFilter() {
    return new FilterList(
        FilterList.Operator.MUST_PASS_ONE,
        new FirstKeyOnlyFilter(),
        new MultipleColumnPrefixFilter(
            MARKER_QUALIFIERS.stream().map(ImmutableBytes::bytes).toArray(byte[][]::new)));
  }
}
