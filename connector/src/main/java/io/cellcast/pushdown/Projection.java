package io.cellcast.pushdown;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.ScanBounds;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultipleColumnPrefixFilter;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;

/**
 * The cells that a scan requests. HBase omits a row that has none of the requested columns, so
 * requesting only those, which is fastest, is correct only if the query rejects such a row anyway.
 *
 * @param families the mapped column families; empty for all
 * @param columns the columns that the query needs
 */
public record Projection(
    Strategy strategy, List<ImmutableBytes> families, List<FieldLocation.ColumnLocation> columns)
    implements Serializable {
  enum Strategy {
    /** All cells of the column families, where excluding some would cost more than it saves. */
    FAMILIES,
    /** Only the projected columns, and therefore only the rows that have one of them. */
    COLUMNS,
    /**
     * The projected columns and each row's first cell, which retains a row that has none of them.
     */
    COLUMNS_AND_FIRST_CELL,
    /** Each row's first cell, without its value. */
    FIRST_KEY_ONLY,
    /** All cells, without their values. */
    KEYS_ONLY
  }

  /**
   * Chooses the cheapest strategy for reading {@code projectedFields}.
   *
   * @param requiresCell whether the query rejects a row that has no cell of these fields
   * @param isProjectionCheaper whether reading only the given fields is cheaper than reading full
   *     column families, given whether that requires a filter
   */
  public static Projection of(
      TableMapping mapping,
      ScanBounds bounds,
      List<FieldMapping> projectedFields,
      boolean requiresCell,
      BiPredicate<List<FieldMapping>, Boolean> isProjectionCheaper) {
    boolean needsTimestamps =
        bounds.isVersioned()
            || projectedFields.stream()
                .anyMatch(field -> field.location() instanceof FieldLocation.CellTimestamp);
    List<FieldMapping> columnFields =
        (needsTimestamps ? mapping.fields() : projectedFields)
            .stream()
                .filter(field -> field.location() instanceof FieldLocation.ColumnLocation)
                .toList();
    List<FieldLocation.ColumnLocation> columns =
        columnFields.stream()
            .map(field -> (FieldLocation.ColumnLocation) field.location())
            .toList();
    if (columns.isEmpty()) {
      return new Projection(
          needsTimestamps ? Strategy.KEYS_ONLY : Strategy.FIRST_KEY_ONLY,
          mapping.getFamilies(),
          columns);
    }
    List<ImmutableBytes> families =
        requiresCell
            ? columns.stream().map(FieldLocation.ColumnLocation::family).distinct().toList()
            : mapping.getFamilies();
    if (!isProjectionCheaper.test(columnFields, !requiresCell)) {
      return new Projection(Strategy.FAMILIES, families, List.of());
    }
    return new Projection(
        requiresCell ? Strategy.COLUMNS : Strategy.COLUMNS_AND_FIRST_CELL, families, columns);
  }

  /** Returns a projection that finds the mapped rows, and transfers no values. */
  public static Projection ofRowKeys(TableMapping mapping) {
    return new Projection(Strategy.FIRST_KEY_ONLY, mapping.getFamilies(), List.of());
  }

  /** Returns a projection of all cells of the same column families. */
  public Projection withFullFamilies() {
    return new Projection(Strategy.FAMILIES, families, List.of());
  }

  /** Adds the columns to {@code scan}, and returns the filters that must follow all others. */
  List<Filter> applyTo(Scan scan) {
    if (strategy == Strategy.COLUMNS) {
      columns.forEach(
          column -> scan.addColumn(column.family().bytes(), column.qualifier().bytes()));
      columns.stream()
          .filter(FieldLocation.ColumnPrefix.class::isInstance)
          .forEach(prefix -> scan.addFamily(prefix.family().bytes()));
    } else {
      families.forEach(family -> scan.addFamily(family.bytes()));
    }
    return switch (strategy) {
      case FAMILIES -> List.of();
      case COLUMNS ->
          columns.stream().anyMatch(FieldLocation.ColumnPrefix.class::isInstance)
              ? createQualifierFilter().stream().toList()
              : List.of();
      case COLUMNS_AND_FIRST_CELL ->
          createQualifierFilter()
              .map(
                  qualifierFilter ->
                      FilterLists.anyOf(List.of(new FirstKeyOnlyFilter(), qualifierFilter)))
              .stream()
              .toList();
      case FIRST_KEY_ONLY -> List.of(new FirstKeyOnlyFilter(), new KeyOnlyFilter());
      case KEYS_ONLY -> List.of(new KeyOnlyFilter());
    };
  }

  /** Creates a filter that accepts at least the projected columns; empty if it would accept all. */
  private Optional<Filter> createQualifierFilter() {
    return createPrefixFilter(
        columns.stream().map(FieldLocation.ColumnLocation::qualifier).toList());
  }

  /**
   * Creates a filter that seeks to each of {@code qualifiers}, and accepts those that start with
   * it.
   */
  static Optional<Filter> createPrefixFilter(List<ImmutableBytes> qualifiers) {
    List<ImmutableBytes> prefixes = new ArrayList<>();
    for (ImmutableBytes qualifier : qualifiers.stream().sorted().toList()) {
      // MultipleColumnPrefixFilter drops cells if one of its prefixes starts with another.
      if (prefixes.isEmpty() || !qualifier.startsWith(Iterables.getLast(prefixes))) {
        prefixes.add(qualifier);
      }
    }
    return prefixes.get(0).isEmpty()
        ? Optional.empty()
        : Optional.of(
            new MultipleColumnPrefixFilter(
                prefixes.stream().map(ImmutableBytes::bytes).toArray(byte[][]::new)));
  }
}
