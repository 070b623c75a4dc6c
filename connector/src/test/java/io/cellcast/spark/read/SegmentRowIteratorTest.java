package io.cellcast.spark.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.hbase.RowIterator;
import io.cellcast.pushdown.Projection;
import io.cellcast.pushdown.ScanFactory;
import io.cellcast.pushdown.ServerFilter;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.spark.HBaseTable;
import io.cellcast.storage.RowSource;
import io.cellcast.testing.TestTable;
import io.cellcast.testing.TestWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.junit.jupiter.api.Test;

class SegmentRowIteratorTest {
  @Test
  void dropsRowsBetweenRangesWithoutCountingThemTowardsTheLimit() throws IOException {
    TestTable table = TestTable.create("cf");
    TestWriter.appendQuery(table, "SELECT string(id) k, 'x' v FROM range(10, 40)", "rowkey=k");
    DataSourceV2Relation relation =
        (DataSourceV2Relation)
            table.load("k STRING, v STRING", "rowkey=k").queryExecution().analyzed();
    ResolvedTable resolved = ((HBaseTable) relation.table()).getResolvedTable();
    RowSource source = resolved.source().listCoveringRanges().get(0).source();
    // Under HBASE-29254, a server can return a row that the range filter rejects.
    RowSource unfilteredSource = scan -> source.scan(scan.setFilter(null));
    List<Range<ImmutableBytes>> ranges =
        Stream.of("10-12", "14-15", "20-21", "210-211", "22-23", "30-32", "39-")
            .map(bounds -> bounds.split("-", 2))
            .map(
                bounds ->
                    KeyRanges.between(ImmutableBytes.of(bounds[0]), ImmutableBytes.of(bounds[1])))
            .toList();
    HBaseInputPartition.Segment segment =
        new HBaseInputPartition.Segment(
            List.of(new HBaseInputPartition.RangeRead(unfilteredSource, ranges, false)),
            false,
            ScanPlan.NO_LIMIT);
    ScanFactory scanFactory =
        new ScanFactory(
            resolved.readConfig().bounds(),
            Projection.ofRowKeys(resolved.mapping()).withFullFamilies(),
            ServerFilter.NONE);

    assertThat(readKeys(new SegmentRowIterator(segment, scanFactory, ScanPlan.NO_LIMIT)))
        .containsExactly("10", "11", "14", "20", "22", "30", "31", "39");
    assertThat(readKeys(new SegmentRowIterator(segment, scanFactory, 4)))
        .containsExactly("10", "11", "14", "20");
  }

  private static List<String> readKeys(RowIterator rows) throws IOException {
    List<String> keys = new ArrayList<>();
    try (rows) {
      for (Cell[] row; (row = rows.next()) != null; ) {
        keys.add(Bytes.toString(CellUtil.cloneRow(row[0])));
      }
    }
    return keys;
  }
}
