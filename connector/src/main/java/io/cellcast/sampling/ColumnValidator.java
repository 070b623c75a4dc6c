package io.cellcast.sampling;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.NameSuggester;
import io.cellcast.mapping.ColumnDefinition;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;

/** Finds the stored column that a field without sampled cells was probably meant to map. */
final class ColumnValidator {
  // Bounds the memory and time spent on rows with dynamic qualifiers.
  private static final int MAX_COLUMN_COUNT = 20_000;
  private static final int MAX_QUALIFIER_LENGTH = 256;
  private static final int MIN_PREFIX_LENGTH = 2;
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cf}\\p{Z}\\t\\r\\n]");
  private static final Pattern NOT_TEXT = Pattern.compile("[\\x{FFFD}\\p{Cc}&&[^\\t\\r\\n]]");
  private static final Pattern COLON_SUBSTITUTE = Pattern.compile("[.\\x{FF1A}]");

  /**
   * A sampled column that no field maps by name.
   *
   * @param isMapEntry whether a MAP field contains it, which makes its qualifier data
   */
  private record StoredColumn(
      ImmutableBytes family, String qualifier, String normalizedName, boolean isMapEntry) {
    /** The column as the value of an option, with invisible characters escaped. */
    String toOptionValue() {
      return new ColumnDefinition(family, ImmutableBytes.of(qualifier), false).toString();
    }
  }

  private final TableMapping mapping;
  private final Map<String, StoredColumn> columnsByName = new LinkedHashMap<>();

  ColumnValidator(TableMapping mapping) {
    this.mapping = mapping;
  }

  /** Records the column of a cell that no field maps by name. Binary qualifiers have no typos. */
  void addColumn(Cell cell, boolean isMapEntry) {
    if (columnsByName.size() >= MAX_COLUMN_COUNT
        || cell.getQualifierLength() > MAX_QUALIFIER_LENGTH) {
      return;
    }
    String qualifier = new String(CellUtil.cloneQualifier(cell), UTF_8);
    if (!NOT_TEXT.matcher(qualifier).find() && !qualifier.isBlank()) {
      ImmutableBytes family = ImmutableBytes.of(CellUtil.cloneFamily(cell));
      columnsByName.computeIfAbsent(
          family + ":" + qualifier,
          name -> new StoredColumn(family, qualifier, normalizeName(name), isMapEntry));
    }
  }

  /** The validation error of a field that has no sampled cell, if a stored column resembles it. */
  Optional<String> getValidationError(FieldMapping field) {
    if (field.location() instanceof FieldLocation.SingleColumn cell) {
      return findEquivalentColumn(field, cell)
          .or(() -> cell.isExplicit() ? Optional.empty() : findSimilarColumn(field, cell))
          .map(column -> formatError(field, cell, column));
    }
    if (field.location() instanceof FieldLocation.ColumnPrefix prefixLocation
        && prefixLocation.qualifier().length() >= MIN_PREFIX_LENGTH) {
      Collection<String> prefixes = getNormalizedNames(field, prefixLocation);
      return findColumn(
              prefixLocation,
              column ->
                  !column.isMapEntry()
                      && prefixes.stream().anyMatch(column.normalizedName()::startsWith))
          .map(
              column ->
                  ("Field %1$s has no sampled cell in %2$s, but the table has %3$s: correct the"
                          + " prefix in column.%1$s")
                      .formatted(field.name(), prefixLocation, column.toOptionValue()));
    }
    return Optional.empty();
  }

  /** A column that differs only in letter case, separator or invisible characters. */
  private Optional<StoredColumn> findEquivalentColumn(
      FieldMapping field, FieldLocation.SingleColumn cell) {
    Collection<String> names = getNormalizedNames(field, cell);
    return findColumn(cell, column -> names.contains(column.normalizedName()));
  }

  /** An unmapped column with the field's name in another family, or with a typo of that name. */
  private Optional<StoredColumn> findSimilarColumn(
      FieldMapping field, FieldLocation.SingleColumn cell) {
    String name = field.name();
    return findColumn(cell, column -> !column.isMapEntry() && column.qualifier().equals(name))
        .or(
            () ->
                findColumn(
                    cell,
                    column ->
                        !column.isMapEntry()
                            && name.length() >= NameSuggester.MIN_NAME_LENGTH
                            && (column.qualifier().equalsIgnoreCase(name)
                                || NameSuggester.isTypo(name, column.qualifier()))));
  }

  /** Prefers a match in the family of {@code location}. */
  private Optional<StoredColumn> findColumn(
      FieldLocation.ColumnLocation location, Predicate<StoredColumn> predicate) {
    return columnsByName.values().stream()
        .filter(predicate)
        .min(Comparator.comparing(column -> !column.family().equals(location.family())));
  }

  private Collection<String> getNormalizedNames(
      FieldMapping field, FieldLocation.ColumnLocation location) {
    String qualifier = new String(location.qualifier().bytes(), UTF_8);
    ColumnDefinition column = mapping.definition().getField(field.name()).column();
    // Without a colon, all of `m.city` was parsed as a qualifier in the default family.
    boolean mayContainFamily =
        column != null && column.family() == null && COLON_SUBSTITUTE.matcher(qualifier).find();
    return Stream.concat(
            Stream.of(location.family() + ":" + qualifier),
            mayContainFamily ? Stream.of(qualifier) : Stream.empty())
        .map(ColumnValidator::normalizeName)
        .toList();
  }

  private static String normalizeName(String name) {
    String visible = INVISIBLE.matcher(name).replaceAll("");
    return COLON_SUBSTITUTE.matcher(visible).replaceAll(":").toLowerCase(Locale.ROOT);
  }

  private static String formatError(
      FieldMapping field, FieldLocation.SingleColumn cell, StoredColumn column) {
    String error =
        ("Field %1$s has no sampled cell in %2$s, but the table has %3$s: set"
                + " column.%1$s=%3$s")
            .formatted(field.name(), cell, column.toOptionValue());
    boolean passesIfExplicit =
        !cell.isExplicit() && !normalizeName(cell.toString()).equals(column.normalizedName());
    return passesIfExplicit
        ? error + ", or column.%s=%s if it is a different column".formatted(field.name(), cell)
        : error;
  }
}
