package io.cellcast.sandbox.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Implements a subset of the HBase shell with the HBase client, without JRuby. */
final class HBaseShellEmulator {
  private static final Pattern QUOTED = Pattern.compile("'[^']*'|\"[^\"]*\"");
  private static final Pattern QUOTED_OR_HASH = Pattern.compile(QUOTED + "|\\{[^}]*}");
  private static final Pattern HASH_ENTRY = Pattern.compile("(\\w+)\\s*=>\\s*'([^']*)'");

  private final Supplier<Configuration> conf;
  private @Nullable Connection connection;

  HBaseShellEmulator(Supplier<Configuration> conf) {
    this.conf = conf;
  }

  String runCommand(String command) throws IOException {
    if (connection == null) {
      connection = ConnectionFactory.createConnection(conf.get());
    }
    String commandName = command.split("\\s", 2)[0];
    List<byte[]> args =
        QUOTED.matcher(command).results().map(HBaseShellEmulator::parseArgument).toList();
    int expectedArgumentCount =
        switch (commandName) {
          case "scan", "flush" -> 1;
          case "snapshot" -> 2;
          case "create" -> Math.max(2, args.size());
          case "put" -> 4;
          default -> throw new IllegalArgumentException("Unknown shell command: " + command);
        };
    if (args.size() != expectedArgumentCount) {
      throw new IllegalArgumentException(
          commandName + " takes " + expectedArgumentCount + " quoted arguments: " + command);
    }
    TableName name = TableName.valueOf(args.get(0));
    try (Admin admin = connection.getAdmin();
        Table table = connection.getTable(name)) {
      switch (commandName) {
        case "create" -> createTable(admin, name, command);
        case "put" -> putCell(table, args.get(1), args.get(2), args.get(3));
        case "flush" -> admin.flush(name);
        case "snapshot" -> admin.snapshot(Bytes.toString(args.get(1)), name);
        default -> {
          return scanTable(table);
        }
      }
    }
    return "";
  }

  /** As in Ruby, {@code \xNN} is an escape only in double quotes. */
  private static byte[] parseArgument(MatchResult quoted) {
    String text = quoted.group();
    byte[] utf8 = text.substring(1, text.length() - 1).getBytes(UTF_8);
    return text.startsWith("'") ? utf8 : Bytes.toBytesBinary(new String(utf8, ISO_8859_1));
  }

  private static void createTable(Admin admin, TableName name, String command) throws IOException {
    TableDescriptorBuilder table = TableDescriptorBuilder.newBuilder(name);
    QUOTED_OR_HASH
        .matcher(command)
        .results()
        .skip(1)
        .forEach(family -> table.setColumnFamily(parseFamily(family)));
    admin.createTable(table.build());
  }

  /** Parses a quoted name, or a hash such as {@code {NAME => 'cf', COMPRESSION => 'GZ'}}. */
  private static ColumnFamilyDescriptor parseFamily(MatchResult argument) {
    if (!argument.group().startsWith("{")) {
      return ColumnFamilyDescriptorBuilder.of(parseArgument(argument));
    }
    Map<String, String> attributes = new HashMap<>();
    HASH_ENTRY
        .matcher(argument.group())
        .results()
        .forEach(entry -> attributes.put(entry.group(1), entry.group(2)));
    String name = attributes.remove("NAME");
    if (name == null) {
      throw new IllegalArgumentException("Column family has no NAME: " + argument.group());
    }
    ColumnFamilyDescriptorBuilder family =
        ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(name));
    attributes.forEach(family::setValue);
    return family.build();
  }

  private static void putCell(Table table, byte[] row, byte[] column, byte[] value)
      throws IOException {
    byte[][] parts = CellUtil.parseColumn(column);
    table.put(new Put(row).addColumn(parts[0], parts.length > 1 ? parts[1] : new byte[0], value));
  }

  /** Omits timestamps, so that the output is deterministic. */
  private static String scanTable(Table table) throws IOException {
    StringBuilder out = new StringBuilder();
    try (ResultScanner rows = table.getScanner(new Scan())) {
      for (Result row : rows) {
        for (Cell cell : row.rawCells()) {
          out.append(
              "%s column=%s:%s, value=%s\n"
                  .formatted(
                      Bytes.toStringBinary(row.getRow()),
                      Bytes.toStringBinary(CellUtil.cloneFamily(cell)),
                      Bytes.toStringBinary(CellUtil.cloneQualifier(cell)),
                      Bytes.toStringBinary(CellUtil.cloneValue(cell))));
        }
      }
    }
    return out.toString();
  }
}
