package io.cellcast.hfiles;

import static io.cellcast.testing.TestTable.parseBytes;

import io.cellcast.testing.TestTable;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.SnapshotDescription;
import org.apache.hadoop.hbase.client.SnapshotType;

/** Takes and lists the snapshots of a {@link TestTable}. */
final class TestSnapshots {
  private TestSnapshots() {}

  static String takeSnapshot(TestTable table) {
    return takeSnapshotAt(table, -1);
  }

  /** HBase records {@code creationTime} instead of its own clock's, unless it is -1. */
  static String takeSnapshotAt(TestTable table, long creationTime) {
    String name = table + "-" + UUID.randomUUID();
    return TestTable.withAdmin(
        admin -> {
          admin.snapshot(
              new SnapshotDescription(
                  name, table.tableName(), SnapshotType.FLUSH, null, creationTime, -1, Map.of()));
          return name;
        });
  }

  /** The snapshots of {@code table} that the connector took. */
  static List<SnapshotDescription> listConnectorSnapshots(TestTable table) {
    return TestTable.withAdmin(
        admin ->
            admin.listSnapshots(Pattern.compile("cellcast-.*")).stream()
                .filter(snapshot -> snapshot.getTableName().equals(table.tableName()))
                .toList());
  }

  static void deleteSnapshot(String name) {
    TestTable.withAdmin(
        admin -> {
          admin.deleteSnapshot(name);
          return name;
        });
  }

  static void deleteRow(TestTable table, String key) {
    table.withClient(
        client -> {
          client.delete(new Delete(parseBytes(key)));
          return key;
        });
  }
}
