package io.cellcast.sampling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.spelling.PlainText;
import io.cellcast.decode.RowMarker;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;

/** The row keys and the values by column of a sample, retained within a bounded heap. */
final class TableSample {
  /** Bounds the cells of a row that are read, and the columns that are retained. */
  static final int MAX_COLUMNS_PER_FAMILY = 10_000;

  /** Only a last row that is itself larger than a sample reaches this size. */
  private static final long MAX_RETAINED_BYTES = 2 * StratifiedScan.MAX_BYTES;

  private static final int MAX_FIELDS_PER_FAMILY = 1000;
  private static final int MAX_SPARSE_FIELDS_PER_FAMILY = 100;
  private static final int MIN_OPEN_ENDED_QUALIFIERS = 20;
  private static final int MIN_REPEATING_ROWS = 5;

  private final ValueSample keys = new ValueSample();
  private final NavigableMap<ImmutableBytes, Family> families = new TreeMap<>();
  private byte[] currentKey = {};
  private long retainedBytes;
  private boolean hasPhoenixMarker;

  private static final class Family {
    final NavigableMap<ImmutableBytes, ValueSample> columns = new TreeMap<>();
    int rowCount;
    int lastRowNumber;
  }

  /** Adds the cells of a row. Consecutive calls may continue a row. */
  void addCells(Cell[] cells) {
    if (!CellUtil.matchingRows(cells[0], currentKey)) {
      currentKey = CellUtil.cloneRow(cells[0]);
      keys.addValue(currentKey);
    }
    for (Cell cell : cells) {
      if (PhoenixDetector.isMarker(cell)) {
        hasPhoenixMarker = true;
      } else if (!RowMarker.isMarker(cell)) {
        addCell(cell);
      }
    }
  }

  private void addCell(Cell cell) {
    Family family =
        families.computeIfAbsent(
            ImmutableBytes.of(CellUtil.cloneFamily(cell)), unused -> new Family());
    if (family.lastRowNumber != getRowCount()) {
      family.lastRowNumber = getRowCount();
      family.rowCount++;
    }
    ImmutableBytes qualifier = ImmutableBytes.of(CellUtil.cloneQualifier(cell));
    if (family.columns.size() >= MAX_COLUMNS_PER_FAMILY && !family.columns.containsKey(qualifier)) {
      return;
    }
    ValueSample column = family.columns.computeIfAbsent(qualifier, unused -> new ValueSample());
    if (retainedBytes + cell.getValueLength() <= MAX_RETAINED_BYTES) {
      retainedBytes += cell.getValueLength();
      column.addValue(CellUtil.cloneValue(cell));
    } else {
      column.addOmittedValue(CellUtil.cloneValue(cell));
    }
  }

  int getRowCount() {
    return keys.getCount();
  }

  ValueSample getKeys() {
    return keys;
  }

  boolean hasPhoenixMarker() {
    return hasPhoenixMarker;
  }

  /** The families that have a sampled cell, in HBase's order. */
  Set<ImmutableBytes> getFamilies() {
    return families.keySet();
  }

  /** The values of each qualifier of {@code family}, in HBase's order. */
  NavigableMap<ImmutableBytes, ValueSample> getColumns(ImmutableBytes family) {
    Family sampled = families.get(family);
    return sampled != null ? sampled.columns : Collections.emptyNavigableMap();
  }

  /** Whether these qualifiers of a sampled family are data, such as tags or timestamps. */
  boolean isOpenEnded(ImmutableBytes family, List<ImmutableBytes> qualifiers) {
    int qualifierCount = qualifiers.size();
    if (qualifierCount < MIN_OPEN_ENDED_QUALIFIERS || qualifierCount > MAX_FIELDS_PER_FAMILY) {
      return qualifierCount > MAX_FIELDS_PER_FAMILY;
    }
    Family sampled = requireNonNull(families.get(family));
    int[] cellCounts =
        qualifiers.stream()
            .mapToInt(qualifier -> requireNonNull(sampled.columns.get(qualifier)).getCount())
            .toArray();
    long uniqueCount = IntStream.of(cellCounts).filter(count -> count == 1).count();
    long rareCount =
        IntStream.of(cellCounts).filter(count -> count * 20L < sampled.rowCount).count();
    return qualifiers.stream().filter(TableSample::isNumericOrBinary).count() * 2 > qualifierCount
        || (sampled.rowCount >= MIN_REPEATING_ROWS && uniqueCount * 2 > qualifierCount)
        || (qualifierCount > MAX_SPARSE_FIELDS_PER_FAMILY && rareCount * 5 > qualifierCount * 4L);
  }

  private static boolean isNumericOrBinary(ImmutableBytes qualifier) {
    return !qualifier.isEmpty()
        && (Character.isDigit(qualifier.bytes()[0]) || !PlainText.isText(qualifier.bytes(), UTF_8));
  }
}
