package io.cellcast.benchmarks.rows;

import static io.cellcast.benchmarks.rows.CellFormat.AVRO;
import static io.cellcast.benchmarks.rows.CellFormat.BYTES;
import static io.cellcast.benchmarks.rows.CellFormat.COMPRESSED;
import static io.cellcast.benchmarks.rows.CellFormat.JSON;
import static io.cellcast.benchmarks.rows.CellFormat.ORDERED;
import static io.cellcast.benchmarks.rows.CellFormat.PHOENIX;
import static io.cellcast.benchmarks.rows.CellFormat.PROTOBUF;
import static io.cellcast.benchmarks.rows.CellFormat.TEXT;

import io.cellcast.benchmarks.BenchmarkDataset;
import io.cellcast.benchmarks.BenchmarkDataset.Field;
import io.cellcast.benchmarks.DatasetVariant;
import java.io.IOException;
import java.util.List;

/** The JMH cases, one per row of the result table. */
public enum RowBenchmarkCase {
  READ_BYTES(BYTES, "read 10 `bytes` cells", "`Bytes`", "12×"),
  READ_BYTES_HBASE_SPARK(BYTES, "read 10 `bytes` cells", "hbase-spark", ""),
  READ_WIDE(BYTES, "read 200 `bytes` cells", "`Bytes`", ""),
  READ_NON_ASCII(BYTES, "read 10 `bytes` cells, long non-ASCII strings", "`Bytes`", ""),
  READ_SPARSE(BYTES, "read 10 `bytes` cells, half of them missing", "`Bytes`", ""),
  READ_TEXT(TEXT, "read 10 `text` cells", "the JDK's parsers", "8×"),
  READ_PHOENIX(PHOENIX, "read 10 `phoenix` cells", "`PDataType`", ""),
  READ_AVRO(AVRO, "read an Avro record", "`GenericDatumReader`", "5×"),
  READ_AVRO_2(AVRO, "read 2 of its 10 fields", "`GenericDatumReader`", "5×"),
  READ_PROTOBUF(PROTOBUF, "read a protobuf message", "`DynamicMessage`", "7×"),
  READ_PROTOBUF_2(PROTOBUF, "read 2 of its 10 fields", "`DynamicMessage`", "8×"),
  READ_JSON(JSON, "read a JSON object", "`ObjectMapper.readTree`", "2×"),
  READ_ORDERED(ORDERED, "read 10 `ordered` cells", "`OrderedBytes`", "2×"),
  READ_COMPRESSED(
      COMPRESSED, "read a JSON object in gzip", "`GZIPInputStream`, `readTree`", "1.2×"),
  WRITE_BYTES(BYTES, "write 10 `bytes` cells", "`Bytes`", "1×"),
  WRITE_TEXT(TEXT, "write 10 `text` cells", "`toString`", "1×"),
  WRITE_PHOENIX(PHOENIX, "write 10 `phoenix` cells", "`PDataType`", "1×"),
  WRITE_AVRO(AVRO, "write an Avro record", "`GenericDatumWriter`", "1×"),
  WRITE_PROTOBUF(PROTOBUF, "write a protobuf message", "`DynamicMessage`", "1×"),
  WRITE_JSON(JSON, "write a JSON object", "`ObjectMapper`", "1×");

  final CellFormat format;
  final String title;
  final String baselineTitle;
  final String goal;

  RowBenchmarkCase(CellFormat format, String title, String baselineTitle, String goal) {
    this.format = format;
    this.title = title;
    this.baselineTitle = baselineTitle;
    this.goal = goal;
  }

  boolean isWrite() {
    return name().startsWith("WRITE");
  }

  DatasetVariant getVariant() {
    return switch (this) {
      case READ_WIDE -> DatasetVariant.WIDE;
      case READ_NON_ASCII -> DatasetVariant.NON_ASCII;
      case READ_SPARSE -> DatasetVariant.SPARSE;
      default -> DatasetVariant.DEFAULT;
    };
  }

  List<Field> getProjectedFields() {
    return this == READ_AVRO_2 || this == READ_PROTOBUF_2
        ? BenchmarkDataset.TWO_FIELDS
        : getVariant().getFields();
  }

  Workload createCellcastWorkload() throws IOException {
    return isWrite()
        ? new CellcastWriteWorkload(format)
        : new CellcastReadWorkload(format, getVariant(), getProjectedFields());
  }

  Workload createBaselineWorkload() throws IOException, ReflectiveOperationException {
    if (this == READ_BYTES_HBASE_SPARK) {
      return BaselineReadWorkload.ofHBaseSpark(getProjectedFields());
    }
    return isWrite()
        ? new BaselineWriteWorkload(format)
        : BaselineReadWorkload.ofSerde(format, getVariant(), getProjectedFields());
  }
}
