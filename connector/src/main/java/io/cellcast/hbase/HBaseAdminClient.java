package io.cellcast.hbase;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.NamespaceExistException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncAdmin;

/** Cluster-wide admin calls, under the metadata timeout. See also {@link HBaseTableAdmin}. */
public record HBaseAdminClient(ConnectionSpec connectionSpec) {
  public List<String> listNamespaces() {
    String operation = "list the namespaces";
    try {
      return awaitCall(AsyncAdmin::listNamespaces);
    } catch (IOException e) {
      if (ExceptionTranslator.isAccessDenied(e)
          || !ExceptionTranslator.isCausedBy(e, DoNotRetryIOException.class)) {
        throw translateException(operation, e);
      }
    }
    // HBase 2.2 has no ListNamespaces RPC, and lists a descriptor only to the namespace's admins.
    Set<String> names = new TreeSet<>(Set.of(NamespaceDescriptor.DEFAULT_NAMESPACE_NAME_STR));
    execute(operation, AsyncAdmin::listNamespaceDescriptors)
        .forEach(namespace -> names.add(namespace.getName()));
    execute(operation, AsyncAdmin::listTableNames)
        .forEach(table -> names.add(table.getNamespaceAsString()));
    return List.copyOf(names);
  }

  public List<TableName> listTables() {
    return execute("list the tables", AsyncAdmin::listTableNames);
  }

  /** Returns false if the namespace already exists. */
  public boolean createNamespaceIfMissing(NamespaceDescriptor namespace) {
    try {
      awaitCall(admin -> admin.createNamespace(namespace));
      return true;
    } catch (IOException e) {
      if (ExceptionTranslator.isCausedBy(e, NamespaceExistException.class)) {
        return false;
      }
      throw translateException("create namespace " + namespace.getName(), e);
    }
  }

  public void dropNamespace(String name) {
    execute("drop namespace " + name, admin -> admin.deleteNamespace(name));
  }

  public String fetchClusterId() {
    return String.valueOf(
        fetchMetrics("get the cluster ID", ClusterMetrics.Option.CLUSTER_ID).getClusterId());
  }

  /** The HMaster's version. HBase does not send those of its region servers to clients. */
  String fetchVersion() {
    return String.valueOf(
        fetchMetrics("get the version of HBase", ClusterMetrics.Option.HBASE_VERSION)
            .getHBaseVersion());
  }

  private ClusterMetrics fetchMetrics(String operation, ClusterMetrics.Option field) {
    return execute(operation, admin -> admin.getClusterMetrics(EnumSet.of(field)));
  }

  private <T> T execute(String operation, Function<AsyncAdmin, Future<T>> call) {
    try {
      return awaitCall(call);
    } catch (IOException e) {
      throw translateException(operation, e);
    }
  }

  private <T> T awaitCall(Function<AsyncAdmin, Future<T>> call) throws IOException {
    return ConnectionHandle.executeMetadataCall(
        connectionSpec, connection -> call.apply(connection.getAdmin()));
  }

  private UncheckedIOException translateException(String operation, IOException failure) {
    return ExceptionTranslator.toUncheckedException(
        "Cannot %s at %s (%s)."
            .formatted(operation, connectionSpec, ExceptionTranslator.getRootMessage(failure)),
        failure);
  }
}
