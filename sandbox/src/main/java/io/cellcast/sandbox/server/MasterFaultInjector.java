package io.cellcast.sandbox.server;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.coprocessor.MasterCoprocessor;
import org.apache.hadoop.hbase.coprocessor.MasterCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.MasterObserver;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;

/**
 * A master coprocessor for fault tests. It rejects ListNamespaces as HBase 2.2 does, and the
 * deletion or truncation of tables whose names start with {@code protected}.
 */
public final class MasterFaultInjector implements MasterCoprocessor, MasterObserver {
  @Override
  public Optional<MasterObserver> getMasterObserver() {
    return Optional.of(this);
  }

  @Override
  public void preListNamespaces(
      ObserverContext<MasterCoprocessorEnvironment> context, List<String> namespaces)
      throws IOException {
    throw new DoNotRetryIOException(new UnsupportedOperationException("ListNamespaces"));
  }

  @Override
  public void preDeleteTable(ObserverContext<MasterCoprocessorEnvironment> context, TableName table)
      throws IOException {
    rejectIfProtected(table);
  }

  @Override
  public void preTruncateTable(
      ObserverContext<MasterCoprocessorEnvironment> context, TableName table) throws IOException {
    rejectIfProtected(table);
  }

  private static void rejectIfProtected(TableName table) throws IOException {
    if (table.getQualifierAsString().startsWith("protected")) {
      throw new DoNotRetryIOException("injected failure for table " + table);
    }
  }
}
