package io.cellcast.hbase.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.cellcast.bytes.CellView;
import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.hbase.MultiGetRowIterator;
import io.cellcast.hbase.ResumingScanIterator;
import io.cellcast.hbase.RowIterator;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellScanner;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.codec.KeyValueCodec;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChunkedCellScannerTest {
  private static final byte[] FAMILY = {'d'};

  @ParameterizedTest
  @CsvSource({
    "hbase.client.rpc.codec, org.apache.hadoop.hbase.codec.KeyValueCodec, true",
    "hbase.client.rpc.compressor, org.apache.hadoop.io.compress.GzipCodec, true",
    "hbase.client.rpc.codec, org.apache.hadoop.hbase.codec.KeyValueCodecWithTags, false",
    "hbase.rpc.controllerfactory.class, org.apache.hadoop.hbase.ipc.RpcControllerFactory, false"
  })
  void decodesCellsOfAnySize(String setting, String value, boolean expectsCellView)
      throws IOException {
    Random random = new Random(1);
    List<Put> puts = new ArrayList<>();
    List<ImmutableBytes> values = new ArrayList<>();
    for (int row = 0; row < 3000; row++) {
      byte[] bytes = new byte[random.nextInt(row % 300 == 7 ? 400_000 : 200)];
      random.nextBytes(bytes);
      puts.add(new Put(Bytes.toBytes(row)).addColumn(FAMILY, FAMILY, bytes));
      values.add(ImmutableBytes.of(bytes));
    }
    TestTable table = TestTable.create("d").put(puts);
    var hadoop = TestCluster.getSpark().sparkContext().hadoopConfiguration();
    ConnectionSpec connectionSpec =
        ConnectionSpec.of(
            hadoop,
            ConnectorOptions.of(table.buildOptions(setting + "=" + value)),
            SessionContext.capture());
    HBaseTableClient tableClient = new HBaseTableClient(connectionSpec, table.tableName());
    List<ImmutableBytes> keys = puts.stream().map(put -> ImmutableBytes.of(put.getRow())).toList();

    List<Cell> scanned = readCells(new ResumingScanIterator(tableClient, new Scan()));
    List<Cell> fetched = readCells(new MultiGetRowIterator(tableClient, keys, new Scan()));

    assertThat(Thread.getAllStackTraces().keySet())
        .as("PreallocatingSocketChannel's threads, which start with their first socket")
        .anyMatch(thread -> thread.getName().startsWith("cellcast-rpc"));
    assertThat(scanned).allMatch(cell -> (cell instanceof CellView) == expectsCellView);
    assertThat(scanned).map(cell -> ImmutableBytes.of(CellUtil.cloneValue(cell))).isEqualTo(values);
    assertThat(fetched).map(cell -> ImmutableBytes.of(CellUtil.cloneValue(cell))).isEqualTo(values);
  }

  private static List<Cell> readCells(RowIterator rows) throws IOException {
    try (rows) {
      List<Cell> cells = new ArrayList<>();
      for (Cell[] row = rows.next(); row != null; row = rows.next()) {
        cells.addAll(List.of(row));
      }
      return cells;
    }
  }

  @Test
  void rejectsCorruptResponse() throws IOException {
    ByteArrayOutputStream wire = new ByteArrayOutputStream();
    new KeyValueCodec().getEncoder(wire).write(new KeyValue(FAMILY, FAMILY, FAMILY, FAMILY));
    byte[] response = wire.toByteArray();
    assertThat(createCellScanner(response).advance()).isTrue();

    for (int length = 1; length < response.length; length++) {
      assertThatIOException()
          .isThrownBy(createCellScanner(Arrays.copyOf(response, length))::advance);
    }
    for (int offset = 0; offset < 3 * Integer.BYTES; offset++) {
      byte[] corrupted = response.clone();
      corrupted[offset] ^= (byte) 0x81;
      assertThatIOException().isThrownBy(createCellScanner(corrupted)::advance);
    }
  }

  @Test
  void acceptsCellWithEmptyTagList() throws IOException {
    byte[] untagged = new KeyValue(FAMILY, FAMILY, FAMILY, Bytes.toBytes("value")).getBuffer();
    byte[] cell = Bytes.add(untagged, new byte[Short.BYTES]);
    CellScanner cells = createCellScanner(Bytes.add(Bytes.toBytes(cell.length), cell));

    assertThat(cells.advance()).isTrue();
    assertThat(CellUtil.cloneValue(cells.current())).asString().isEqualTo("value");
    assertThat(cells.advance()).isFalse();
  }

  private static CellScanner createCellScanner(byte[] response) {
    return ChunkedCellScanner.replaceDecoder(
        new KeyValueCodec().getDecoder(new ByteArrayInputStream(response)));
  }
}
