package io.cellcast.sampling;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.mapping.ColumnDefinition;
import io.cellcast.mapping.FieldLocation.ColumnLocation;
import io.cellcast.mapping.FieldLocation.ColumnPrefix;
import io.cellcast.mapping.FieldLocation.SingleColumn;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableDefinition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableMap;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.apache.spark.sql.types.MapType;
import org.jspecify.annotations.Nullable;

/** Assigns each sampled column to a field: to one that the options name, or else to a new one. */
final class FieldLocator {
  private final TableDefinition definition;
  private final TableSample sample;
  private final ImmutableBytes defaultFamily;
  private final Map<String, ColumnLocation> locationsByName = new LinkedHashMap<>();

  /** Option names ignore letter case, so field names must differ by more, whatever Spark allows. */
  private final Set<String> usedNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** The fields that the options name, and whose columns only a generated name can determine. */
  private final List<String> unlocatedNames = new ArrayList<>();

  /** {@code keyNames} are the fields of the row key. */
  FieldLocator(TableDefinition definition, Collection<String> keyNames, TableSample sample) {
    this.definition = definition;
    this.sample = sample;
    defaultFamily = selectDefaultFamily(definition, sample);
    usedNames.addAll(keyNames);
    usedNames.addAll(List.of(FieldMapping.ROWKEY, FieldMapping.TIMESTAMP));
    Stream.concat(
            Stream.of(definition.schema().fieldNames()), definition.fields().keySet().stream())
        .distinct()
        .filter(name -> !usedNames.contains(name))
        .toList()
        .forEach(this::locateNamedField);
    usedNames.add(FieldMapping.CHANGE_TYPE);
    addRemainingColumns();
  }

  private static ImmutableBytes selectDefaultFamily(
      TableDefinition definition, TableSample sample) {
    return definition.family() != null
            || sample.getFamilies().contains(definition.getDefaultFamily())
        ? definition.getDefaultFamily()
        : sample.getFamilies().stream()
            .max(
                comparingInt(
                    family ->
                        sample.getColumns(family).values().stream()
                            .mapToInt(ValueSample::getCount)
                            .sum()))
            .orElse(definition.getDefaultFamily());
  }

  ImmutableBytes getDefaultFamily() {
    return defaultFamily;
  }

  /**
   * The locations by field name, in HBase's order. A field that matches no column may have none.
   */
  Map<String, ColumnLocation> getLocations() {
    return ImmutableMap.<String, ColumnLocation>builder()
        .putAll(locationsByName)
        .orderEntriesByValue(
            comparing(ColumnLocation::family).thenComparing(ColumnLocation::qualifier))
        .build();
  }

  /** The sampled columns that a field at {@code location} reads, by qualifier. */
  Map<ImmutableBytes, ValueSample> getColumns(ColumnLocation location) {
    NavigableMap<ImmutableBytes, ValueSample> columns = sample.getColumns(location.family());
    return location instanceof SingleColumn
        ? columns.subMap(location.qualifier(), true, location.qualifier(), true)
        : Maps.filterKeys(
            columns, qualifier -> location.equals(findLocation(location.family(), qualifier)));
  }

  /** As in a read, a single column precedes a prefix, and a longer prefix a shorter one. */
  private @Nullable ColumnLocation findLocation(ImmutableBytes family, ImmutableBytes qualifier) {
    return locationsByName.values().stream()
        .filter(location -> location.family().equals(family))
        .filter(
            location ->
                location instanceof SingleColumn
                    ? qualifier.equals(location.qualifier())
                    : qualifier.startsWith(location.qualifier()))
        .max(
            comparingInt(
                location ->
                    location instanceof SingleColumn
                        ? Integer.MAX_VALUE
                        : location.qualifier().length()))
        .orElse(null);
  }

  private void locateNamedField(String name) {
    ColumnDefinition explicitColumn = definition.getField(name).column();
    ColumnDefinition column =
        explicitColumn != null
            ? explicitColumn
            : new ColumnDefinition(null, ImmutableBytes.of(name), false);
    Optional<ImmutableBytes> family =
        Optional.ofNullable(column.family()).or(() -> findFamily(column));
    boolean isDeclared = definition.isDeclared(name);
    if (explicitColumn != null || family.isPresent()) {
      addField(name, column.toLocation(family.orElse(defaultFamily)));
    } else if (isDeclared
        && definition.schema().apply(name).dataType() instanceof MapType
        && sample.getFamilies().contains(column.qualifier())) {
      addField(name, new ColumnPrefix(column.qualifier(), ImmutableBytes.EMPTY, false));
    } else if (isDeclared && definition.family() != null) {
      addField(name, column.toLocation(defaultFamily));
    } else {
      unlocatedNames.add(name);
    }
  }

  /**
   * The default family if it has the column, or else the only other, unless the default is
   * explicit.
   */
  private Optional<ImmutableBytes> findFamily(ColumnDefinition column) {
    List<ImmutableBytes> families =
        sample.getFamilies().stream().filter(family -> hasColumn(family, column)).toList();
    if (families.contains(defaultFamily)) {
      return Optional.of(defaultFamily);
    }
    return families.size() == 1 && definition.family() == null
        ? Optional.of(families.get(0))
        : Optional.empty();
  }

  private boolean hasColumn(ImmutableBytes family, ColumnDefinition column) {
    ImmutableBytes next = sample.getColumns(family).ceilingKey(column.qualifier());
    return next != null
        && (column.isPrefix()
            ? next.startsWith(column.qualifier())
            : next.equals(column.qualifier()));
  }

  private void addRemainingColumns() {
    List<ColumnLocation> remaining = new ArrayList<>();
    for (ImmutableBytes family : sample.getFamilies()) {
      List<ImmutableBytes> qualifiers =
          sample.getColumns(family).keySet().stream()
              .filter(qualifier -> findLocation(family, qualifier) == null)
              .toList();
      if (sample.isOpenEnded(family, qualifiers)) {
        remaining.add(new ColumnPrefix(family, ImmutableBytes.EMPTY, false));
      } else {
        qualifiers.forEach(qualifier -> remaining.add(new SingleColumn(family, qualifier, true)));
      }
    }
    Map<ColumnLocation, String> preferredNames = getPreferredNames(remaining);
    // A numbered name must not displace a column that has that name as its qualifier.
    Set<String> reservedNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    reservedNames.addAll(preferredNames.values());
    preferredNames.forEach(
        (location, preferredName) -> {
          String name = preferredName;
          for (int number = 2;
              usedNames.contains(name) || (number > 2 && reservedNames.contains(name));
              number++) {
            name = preferredName + "_" + number;
          }
          addField(
              unlocatedNames.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name),
              location);
        });
  }

  /** A qualifier gets its family as a prefix if another family or field has that name. */
  private Map<ColumnLocation, String> getPreferredNames(List<ColumnLocation> locations) {
    Map<String, Set<ImmutableBytes>> familiesByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (ColumnLocation location : Iterables.concat(locations, locationsByName.values())) {
      familiesByName
          .computeIfAbsent(getBaseName(location), unused -> new HashSet<>())
          .add(location.family());
    }
    Map<ColumnLocation, String> names = new LinkedHashMap<>();
    for (ColumnLocation location : locations) {
      String name = getBaseName(location);
      boolean isAmbiguous =
          usedNames.contains(name) || requireNonNull(familiesByName.get(name)).size() > 1;
      String familyName = toFieldName(location.family());
      names.put(
          location,
          isAmbiguous && !toFieldName(location.qualifier()).isEmpty()
              ? familyName + "_" + name
              : name);
    }
    return names;
  }

  private static String getBaseName(ColumnLocation location) {
    return Stream.of(toFieldName(location.qualifier()), toFieldName(location.family()))
        .filter(name -> !name.isEmpty())
        .findFirst()
        .orElse("_");
  }

  /**
   * The name of an option cannot have outer spaces, nor a backslash, which SHOW CREATE TABLE does
   * not escape.
   */
  private static String toFieldName(ImmutableBytes bytes) {
    return ByteEscaper.escape(bytes.bytes(), 0, bytes.length())
        .replace("\\x", "x")
        .replace('\\', '_')
        .strip();
  }

  private void addField(String name, ColumnLocation location) {
    usedNames.add(name);
    locationsByName.put(name, location);
  }
}
