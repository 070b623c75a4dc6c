package io.cellcast.benchmarks.queries;

import io.cellcast.sandbox.ChildJvm;
import io.cellcast.sandbox.ChildJvmClient;
import io.cellcast.sandbox.HBaseVersion;
import io.cellcast.sandbox.SparkRuntime;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The compared systems, one per column of the result table, and the commands that start their JVMs.
 */
enum SystemUnderTest {
  HBASE_SPARK("hbase-spark"),
  BASELINE("baseline"),
  RAW_CLIENT("raw client"),
  /**
   * Uses {@code load()} and {@code save()}. The following constants are Cellcast's other entry
   * points.
   */
  CELLCAST("Cellcast"),
  VIEW("SQL view"),
  CATALOG("HBase catalog"),
  METASTORE("metastore table"),
  TRANSLATED("hbase-spark's options"),
  LOOKUP_ALWAYS("`lookupJoin=always`"),
  LOOKUP_NEVER("`lookupJoin=never`"),
  SPARK_4("Spark 4.0"),
  METASTORE_4("metastore table, 4.0"),
  /** Requires a {@code python3} with PySpark on the PATH. */
  PYSPARK("PySpark");

  static final String REFERENCE_RUNTIME = "hbase-spark";
  static final Set<SystemUnderTest> DEFAULTS = EnumSet.range(HBASE_SPARK, CELLCAST);
  private static final List<String> HEAP_FLAGS = List.of("-Xms2g", "-Xmx2g");

  /** Snapshot input splits all report length 0, so by default Spark would skip them. */
  private static final List<String> KEEP_EMPTY_SPLITS =
      List.of("--conf", "spark.hadoopRDD.ignoreEmptySplits=false");

  final String title;

  SystemUnderTest(String title) {
    this.title = title;
  }

  boolean supportsQuery(BenchmarkQuery query) {
    if (query.table == BenchmarkTable.CHANGED_SNAPSHOT || query == BenchmarkQuery.BULK_LOAD_NEW) {
      return this == CELLCAST || this == SPARK_4;
    }
    if (query == BenchmarkQuery.CELL_LAYOUT) {
      return this == BASELINE || this == CELLCAST || this == SPARK_4;
    }
    return switch (this) {
      case HBASE_SPARK -> HBaseSparkCatalog.supportsQuery(query);
      case TRANSLATED ->
          HBaseSparkCatalog.supportsQuery(query)
              && query != BenchmarkQuery.DISTINCT
              && query != BenchmarkQuery.MERGE;
      case BASELINE -> InputFormatRunner.supportsQuery(query);
      case RAW_CLIENT -> RawClientRunner.supportsQuery(query);
      case PYSPARK -> query.isReadOnly();
      case LOOKUP_ALWAYS, LOOKUP_NEVER -> query.joinKeyCount > 0;
      case VIEW, METASTORE, METASTORE_4 ->
          query != BenchmarkQuery.DELETE && query != BenchmarkQuery.MERGE;
      default -> true;
    };
  }

  /**
   * Returns the system whose JVM runs this one. Sharing a JVM removes JIT variance from close
   * comparisons.
   */
  SystemUnderTest getJvmOwner() {
    return switch (this) {
      case VIEW, CATALOG, METASTORE, TRANSLATED, LOOKUP_ALWAYS, LOOKUP_NEVER -> CELLCAST;
      case METASTORE_4 -> SPARK_4;
      default -> this;
    };
  }

  ProcessBuilder buildCommand(BenchmarkArguments arguments, List<String> args) {
    SparkRuntime referenceRuntime = new SparkRuntime(REFERENCE_RUNTIME);
    return switch (this) {
      case HBASE_SPARK ->
          referenceRuntime.buildSubmitCommand(HEAP_FLAGS, List.of(), HBaseSparkRunner.class, args);
      case BASELINE ->
          referenceRuntime.buildSubmitCommand(
              HEAP_FLAGS, KEEP_EMPTY_SPLITS, InputFormatRunner.class, args);
      case RAW_CLIENT -> buildClientCommand(RawClientRunner.class, args);
      case PYSPARK -> {
        Path script = Path.of("benchmarks/pyspark_runner.py").toAbsolutePath();
        ProcessBuilder python = new ProcessBuilder("python3", "" + script, "" + arguments.jar);
        python.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        yield python;
      }
      default -> {
        List<String> flags = new ArrayList<>(HEAP_FLAGS);
        flags.addAll(arguments.jvmFlags);
        List<String> jars = SparkRuntime.buildJarsOption(List.of(arguments.jar));
        SparkRuntime spark = getJvmOwner() == SPARK_4 ? SparkRuntime.V4_0 : SparkRuntime.V3_5;
        yield spark.buildSubmitCommand(flags, jars, CellcastRunner.class, args);
      }
    };
  }

  /**
   * Builds the command for a JVM with the HBase client version that Cellcast bundles, and without
   * Spark.
   */
  static ProcessBuilder buildClientCommand(Class<?> mainClass, List<String> args) {
    List<Path> classpath = new ArrayList<>();
    classpath.add(ChildJvm.getCodeLocation(org.apache.avro.Schema.class));
    classpath.addAll(HBaseVersion.V2_6.getClasspath());
    classpath.add(ChildJvm.getCodeLocation(mainClass));
    classpath.add(ChildJvm.getCodeLocation(ChildJvmClient.class));
    return ChildJvm.buildCommand(HEAP_FLAGS, classpath, mainClass.getName(), args);
  }
}
