package io.cellcast.spark.catalog;

import static java.util.Objects.requireNonNull;

import io.cellcast.config.SessionContext;
import io.cellcast.hbase.HBaseAdminClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.catalyst.analysis.NamespaceAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** The base class of {@code HBaseCatalog}: its options, namespace operations and table listing. */
public abstract class NamespaceCatalog implements SupportsNamespaces, TableCatalog {
  private static final String DEFAULT_NAMESPACE = NamespaceDescriptor.DEFAULT_NAMESPACE_NAME_STR;

  private @Nullable CatalogOptions options;

  @Override
  public void initialize(String name, CaseInsensitiveStringMap properties) {
    options = CatalogOptions.parse(name, properties.asCaseSensitiveMap());
  }

  private CatalogOptions getOptions() {
    return requireNonNull(options, "The catalog is not initialized");
  }

  /**
   * Returns the table operations on the cluster that the catalog options and the current session
   * settings specify.
   */
  protected CatalogOperations newOperations() {
    return new CatalogOperations(getOptions(), SessionContext.capture());
  }

  /** Converts an identifier to an HBase table name; empty if that name would be invalid. */
  protected static Optional<TableName> toTableName(Identifier table) {
    try {
      return Optional.of(TableName.valueOf(toNamespaceName(table.namespace()), table.name()));
    } catch (IllegalArgumentException invalidName) {
      return Optional.empty();
    }
  }

  /** HBase's namespaces do not nest, and none has a dot. */
  private static String toNamespaceName(String[] namespace) {
    return namespace.length == 0 ? DEFAULT_NAMESPACE : String.join(".", namespace);
  }

  @Override
  public String name() {
    return getOptions().catalogName();
  }

  @Override
  public String[] defaultNamespace() {
    return new String[] {DEFAULT_NAMESPACE};
  }

  @Override
  public String[][] listNamespaces() {
    return listNamespaceNames().stream().map(name -> new String[] {name}).toArray(String[][]::new);
  }

  @Override
  public String[][] listNamespaces(String[] parent) throws NoSuchNamespaceException {
    if (parent.length == 0) {
      return listNamespaces();
    }
    requireNamespace(parent);
    return new String[0][];
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(String[] namespace)
      throws NoSuchNamespaceException {
    requireNamespace(namespace);
    return Map.of();
  }

  /**
   * Checks the list of namespaces, because reading a namespace's descriptor requires the ADMIN
   * permission.
   */
  protected void requireNamespace(String[] namespace) throws NoSuchNamespaceException {
    String name = toNamespaceName(namespace);
    // The default namespace always exists, so using it does not need the HMaster.
    if (!name.equals(DEFAULT_NAMESPACE) && !listNamespaceNames().contains(name)) {
      throw new NoSuchNamespaceException(namespace);
    }
  }

  private List<String> listNamespaceNames() {
    return createAdminClient().listNamespaces();
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    requireNamespace(namespace);
    return listTableNames(namespace)
        .filter(table -> !table.equals(getOptions().mappingTable()))
        .map(
            table ->
                Identifier.of(
                    new String[] {table.getNamespaceAsString()}, table.getQualifierAsString()))
        .toArray(Identifier[]::new);
  }

  private Stream<TableName> listTableNames(String[] namespace) {
    return createAdminClient().listTables().stream()
        .filter(table -> table.getNamespaceAsString().equals(toNamespaceName(namespace)));
  }

  @Override
  public void createNamespace(String[] namespace, Map<String, String> properties)
      throws NamespaceAlreadyExistsException {
    if (properties.keySet().stream().anyMatch(key -> !key.equals(SupportsNamespaces.PROP_OWNER))) {
      throw createPropertiesError();
    }
    if (namespaceExists(namespace)) {
      throw new NamespaceAlreadyExistsException(namespace);
    }
    NamespaceDescriptor descriptor = NamespaceDescriptor.create(toNamespaceName(namespace)).build();
    TableName.isLegalNamespaceName(Bytes.toBytes(descriptor.getName()));
    if (!createAdminClient().createNamespaceIfMissing(descriptor)) {
      // A concurrent statement created it first. IF NOT EXISTS ignores this exception.
      throw new NamespaceAlreadyExistsException(namespace);
    }
  }

  @Override
  public void alterNamespace(String[] namespace, NamespaceChange... changes) {
    throw createPropertiesError();
  }

  private static UnsupportedOperationException createPropertiesError() {
    return new UnsupportedOperationException(
        "Cannot set a comment, location or property of an HBase namespace from Spark. Use the HBase shell.");
  }

  @Override
  public boolean dropNamespace(String[] namespace, boolean cascade) {
    String name = toNamespaceName(namespace);
    if (listTableNames(namespace).findAny().isPresent()) {
      throw new IllegalArgumentException(
          "Namespace %s contains tables, which even CASCADE does not drop. Drop each with PURGE first."
              .formatted(name));
    }
    createAdminClient().dropNamespace(name);
    return true;
  }

  private HBaseAdminClient createAdminClient() {
    return new HBaseAdminClient(getOptions().resolveConnection(SessionContext.capture()));
  }
}
