package io.cellcast.spark.write;

import static org.apache.spark.sql.functions.col;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.BadValueException;
import io.cellcast.config.ScanBounds;
import io.cellcast.encode.CellEncoder;
import io.cellcast.errors.BadDataException;
import io.cellcast.mapping.CellLayout;
import io.cellcast.mapping.TableMapping;
import io.cellcast.spark.compat.ScalaInterop;
import io.cellcast.storage.TableSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/**
 * What the input of a batch write determines about the table that the write creates.
 *
 * @param splitKeys empty if the input was not sampled
 * @param families the values of {@code _family}, in the cell layout
 * @param maxVersions the most versions of a cell that a copy in the cell layout can have; otherwise
 *     1
 */
public record InputDesign(
    Optional<List<ImmutableBytes>> splitKeys, Set<ImmutableBytes> families, int maxVersions) {
  /** For a statement without an input. */
  public static final InputDesign NONE = new InputDesign(Optional.empty(), Set.of(), 1);

  /** More families indicate that the column has other data, such as qualifiers. */
  private static final int MAX_FAMILY_COUNT = 100;

  /** Runs a job over the input only if the write creates its table. */
  static InputDesign of(Dataset<Row> input, WritePlan plan, SplitPlanner splitPlanner) {
    Optional<List<ImmutableBytes>> splitKeys = splitPlanner.chooseSplitKeys();
    if (!plan.mapping().isCellLayout()
        || !plan.config().tableCreation().createsTable()
        || plan.table().exists()) {
      return new InputDesign(splitKeys, Set.of(), 1);
    }
    return new InputDesign(
        splitKeys,
        collectFamilies(input, plan.mapping()),
        findMaxVersions(input.queryExecution().analyzed()));
  }

  private static Set<ImmutableBytes> collectFamilies(Dataset<Row> input, TableMapping mapping) {
    String fieldName = mapping.getField(CellLayout.FAMILY).name();
    Optional<String> column =
        Stream.of(input.columns()).filter(fieldName::equalsIgnoreCase).findFirst();
    Set<ImmutableBytes> families = new TreeSet<>();
    if (column.isEmpty() || !mapping.getFamilies().isEmpty()) {
      return families;
    }
    List<Row> rows =
        input
            .select(col(column.get()).cast(DataTypes.StringType).cast(DataTypes.BinaryType))
            .distinct()
            .limit(MAX_FAMILY_COUNT + 1)
            .collectAsList();
    try {
      if (rows.size() > MAX_FAMILY_COUNT) {
        throw new BadValueException(
            "Column _family has more than %d values. Check that column, or create the table first."
                .formatted(MAX_FAMILY_COUNT));
      }
      for (Row row : rows) {
        if (!row.isNullAt(0)) {
          ImmutableBytes family = ImmutableBytes.of((byte[]) row.get(0));
          CellEncoder.validateFamily(mapping, family);
          families.add(family);
        }
      }
    } catch (BadValueException cause) {
      throw new BadDataException(
          "Cannot create table '%s': %s".formatted(mapping.table(), cause.getMessage()), cause);
    }
    return families;
  }

  /** A new family would keep one version, and so discard the others of a versioned read. */
  private static int findMaxVersions(LogicalPlan node) {
    return MappedRelation.findRead(node)
        .map(InputDesign::findMaxVersions)
        .orElseGet(
            () ->
                ScalaInterop.getList(node, "children", LogicalPlan.class).stream()
                    .mapToInt(InputDesign::findMaxVersions)
                    .max()
                    .orElse(1));
  }

  private static int findMaxVersions(MappedRelation.TableRead read) {
    ScanBounds bounds = read.config().bounds();
    if (bounds.versions() <= 1) {
      return 1;
    }
    int storedVersions =
        TableSource.of(read.table(), read.config()).findDescriptor().stream()
            .flatMap(table -> Stream.of(table.getColumnFamilies()))
            .mapToInt(ColumnFamilyDescriptor::getMaxVersions)
            .max()
            .orElse(Integer.MAX_VALUE);
    return Math.min(bounds.versions(), storedVersions);
  }
}
