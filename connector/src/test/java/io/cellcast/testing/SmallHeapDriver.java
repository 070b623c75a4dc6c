package io.cellcast.testing;

import io.cellcast.sandbox.ChildJvm;
import io.cellcast.sandbox.ChildJvmClient;
import io.cellcast.sandbox.ForkedHBaseCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.SparkSession;

/**
 * A Spark driver in a child JVM with a small heap. Each request is a table name and its read
 * options, separated by spaces, and the response is the inferred schema.
 */
public final class SmallHeapDriver {
  private static final int HEAP_MEGABYTES = 192;
  private static final int ROW_MEGABYTES = 220;

  private SmallHeapDriver() {}

  public static void main(String[] args) throws IOException {
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            // Spark otherwise rejects a heap of less than 450 MB.
            .config("spark.testing.reservedMemory", "0")
            .getOrCreate()) {
      ChildJvmClient.serveRequests(
          request -> {
            String[] words = request.split(" ", -1);
            String[] options = Arrays.copyOfRange(words, 1, words.length);
            return spark
                .read()
                .format("hbase")
                .options(new TestTable(words[0]).buildOptions(options))
                .option("inferSchema", true)
                .load()
                .schema()
                .catalogString();
          });
    }
  }

  /** Creates a table with one row that exceeds the driver's heap, in columns a:c0 to a:c219. */
  public static TestTable createOversizedRow() {
    TestTable table = TestTable.create("a", "b").put("r", "a:age=36", "b:last=\\xFF\\xFF\\xFF");
    byte[] value = new byte[1 << 20];
    Arrays.fill(value, (byte) 'x');
    for (int column = 0; column < ROW_MEGABYTES; column++) {
      table.put(
          List.of(
              new Put(Bytes.toBytes("r"))
                  .addColumn(Bytes.toBytes("a"), Bytes.toBytes("c" + column), value)
                  .setDurability(Durability.SKIP_WAL)));
    }
    return table;
  }

  public static ChildJvmClient startDriver() throws IOException {
    ForkedHBaseCluster hbase = ForkedHBaseCluster.getShared();
    List<String> flags = new ArrayList<>(ChildJvm.FAST_STARTUP_FLAGS);
    flags.addAll(List.of("-Xmx" + HEAP_MEGABYTES + "m", "-XX:+ExitOnOutOfMemoryError"));
    hbase
        .getClientOptions()
        .forEach((name, value) -> flags.add("-Dspark.hadoop." + name + "=" + value));
    List<Path> classpath =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getProperty("java.class.path"))
            .map(entry -> Path.of(entry).toAbsolutePath())
            .toList();
    ProcessBuilder jvm =
        ChildJvm.buildCommand(flags, classpath, SmallHeapDriver.class.getName(), List.of());
    jvm.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    return new ChildJvmClient(jvm, hbase.getScratchPath("inference-driver"));
  }
}
