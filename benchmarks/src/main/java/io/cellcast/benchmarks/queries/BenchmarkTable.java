package io.cellcast.benchmarks.queries;

import io.cellcast.benchmarks.DatasetVariant;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;

/**
 * The table or snapshot that a query reads or writes. Every table has the row key field {@code id}.
 */
enum BenchmarkTable {
  /** Ten cells per row, one HFile per region. */
  CELLS("cells"),
  /** One Avro cell per row. */
  AVRO("avro", StorageLayout.AVRO),
  NARROW("narrow", DatasetVariant.NARROW),
  WIDE("wide", DatasetVariant.WIDE),
  NON_ASCII("non_ascii", DatasetVariant.NON_ASCII),
  SPARSE("sparse", DatasetVariant.SPARSE),
  TYPED("typed", StorageLayout.TYPED),
  COMPOSITE_KEY("composite_key", StorageLayout.COMPOSITE_KEY),
  MAP("map", StorageLayout.MAP),
  NESTED_AVRO("deep", StorageLayout.NESTED_AVRO),
  MIXED("mixed", StorageLayout.MIXED),
  /** Empty, with 10,000 regions instead of four. */
  MANY_REGIONS("many_regions"),
  /** A snapshot of {@link #CELLS}. */
  SNAPSHOT("cells"),
  /** A snapshot of {@link #AVRO}. */
  AVRO_SNAPSHOT("avro", StorageLayout.AVRO),
  /** Ten cells per row, with adjacent rows interleaved across three HFiles per region. */
  UNCOMPACTED_SNAPSHOT("uncompacted"),
  /** Ten cells per row, one GZ-compressed HFile per region. */
  COMPRESSED_SNAPSHOT("compressed"),
  /** Ten cells per row, FAST_DIFF-encoded and interleaved across two HFiles per region. */
  ENCODED_SNAPSHOT("encoded"),
  /** Like {@link #SNAPSHOT}, after updates and deletes of 1% of the rows of an earlier snapshot. */
  CHANGED_SNAPSHOT("changed"),
  /** The target of MERGE: like {@link #CELLS}, and kept between runs. */
  MERGE_TARGET("merged"),
  /** An empty table that is written with puts. */
  PUTS("written"),
  /** Like {@link #PUTS}, but half of the written values are NULL. */
  SPARSE_PUTS("written", DatasetVariant.SPARSE),
  /** An empty table that Cellcast writes with a bulk load. */
  BULK_LOAD("written"),
  /** A missing table that Cellcast creates with a bulk load. */
  NEW_BULK_LOAD("written"),
  /** The target of DELETE: the layout of {@link #CELLS} with the row count of a write. */
  DELETE_TARGET("thinned");

  /** Appended to the names of the earlier snapshot of {@link #CHANGED_SNAPSHOT} and of its view. */
  static final String EARLIER_SUFFIX = "_earlier";

  /** Also the name of the table's snapshot. */
  final String tableName;

  final DatasetVariant variant;
  final StorageLayout layout;

  BenchmarkTable(String tableName) {
    this(tableName, DatasetVariant.DEFAULT);
  }

  BenchmarkTable(String tableName, DatasetVariant variant) {
    this(tableName, variant, StorageLayout.CELLS);
  }

  BenchmarkTable(String tableName, StorageLayout layout) {
    this(tableName, DatasetVariant.DEFAULT, layout);
  }

  BenchmarkTable(String tableName, DatasetVariant variant, StorageLayout layout) {
    this.tableName = tableName;
    this.variant = variant;
    this.layout = layout;
  }

  int getRowCount(BenchmarkArguments arguments) {
    return isModified() ? arguments.rowCount / 10 * 3 : arguments.rowCount / variant.sizeFactor;
  }

  int getFilesPerRegion() {
    return switch (this) {
      case UNCOMPACTED_SNAPSHOT -> 3;
      case ENCODED_SNAPSHOT -> 2;
      default -> 1;
    };
  }

  DataBlockEncoding getEncoding() {
    return this == ENCODED_SNAPSHOT ? DataBlockEncoding.FAST_DIFF : DataBlockEncoding.NONE;
  }

  int getRegionCount() {
    return this == MANY_REGIONS ? 10_000 : 4;
  }

  /** Returns the DDL of all fields, including the row key. */
  String toDdl() {
    return (layout == StorageLayout.COMPOSITE_KEY ? "" : "id STRING, ")
        + layout.toDdl(variant.getFields());
  }

  boolean isWriteTarget() {
    return tableName.equals(PUTS.tableName);
  }

  /**
   * Returns whether runs modify the table, which is then recreated before and verified after each
   * run.
   */
  boolean isModified() {
    return isWriteTarget() || this == DELETE_TARGET;
  }

  boolean isSnapshot() {
    return name().endsWith("SNAPSHOT");
  }
}
