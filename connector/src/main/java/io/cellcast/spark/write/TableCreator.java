package io.cellcast.spark.write;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.TableCreationConfig;
import io.cellcast.errors.MissingTableException;
import io.cellcast.hbase.HBaseTableAdmin;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.mapping.TableMapping;
import io.cellcast.sampling.ResolvedTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.TableNotFoundException;

/** Creates an HBase table with the column families that a mapping requires. */
public final class TableCreator {
  private TableCreator() {}

  /** Creates the table of a mapping. Returns false if it already exists. */
  public static boolean createIfMissing(ResolvedTable table, InputDesign inputDesign) {
    Optional<List<ImmutableBytes>> sampledSplitKeys = inputDesign.splitKeys();
    TableCreationConfig config = table.writeConfig().tableCreation();
    HBaseTableClient client = table.client();
    if (client.exists()) {
      return false;
    }
    if (!config.createsTable()) {
      throw new MissingTableException(
          "HBase at %s has no table '%s', and option createTable is false. Check the name, its letter case and its namespace."
              .formatted(client.connectionSpec(), client.name()),
          new TableNotFoundException(client.name()));
    }
    config.requirePlainSplitKeys();
    if (config.regionCount() > 1 && sampledSplitKeys.isEmpty()) {
      throw new IllegalArgumentException(
          ("Option numRegions=%d needs the rows of a batch write to choose the split keys of table '%s'."
                  + " Set splitKeys instead, or create the table with save() or AS SELECT.")
              .formatted(config.regionCount(), client.name()));
    }
    return new HBaseTableAdmin(client)
        .createIfMissing(
            inputDesign.families().isEmpty()
                ? getFamilies(table.mapping())
                : inputDesign.families(),
            config.familySettings().withDefaultMaxVersions(inputDesign.maxVersions()),
            sampledSplitKeys.orElse(config.splitKeys()));
  }

  /** Includes the families of fields that only an option names, for later DataFrames. */
  private static Set<ImmutableBytes> getFamilies(TableMapping mapping) {
    Set<ImmutableBytes> families = new TreeSet<>(mapping.getFamilies());
    if (families.isEmpty()) {
      families.add(mapping.definition().getDefaultFamily());
    }
    families.addAll(mapping.definition().getExplicitColumnFamilies());
    return families;
  }
}
