package io.cellcast.hfiles.bulk;

import io.cellcast.storage.BulkLoadService;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.regionserver.StoreUtils;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.MultipleIOException;
import org.jspecify.annotations.Nullable;

/**
 * Routes each cell to its column family's writer. Rolls HFiles at region boundaries and at the size
 * limit, always between rows, so that no row is split.
 */
final class RollingHFileWriter implements BulkLoadService.Writer {
  private static final CellComparator COMPARATOR = CellComparator.getInstance();

  private final TableDescriptor table;
  private final byte[][] regionStarts;
  private final long maxFileBytes;
  private final List<FamilyWriter> familyWriters = new ArrayList<>();
  private int nextRegionIndex;
  private @Nullable Cell previousRowCell;
  private boolean finished;

  RollingHFileWriter(
      Configuration conf,
      Path directory,
      TableDescriptor table,
      byte[][] regionStarts,
      boolean includesTags) {
    this.table = table;
    this.regionStarts = regionStarts;
    maxFileBytes =
        table.getMaxFileSize() > 0
            ? table.getMaxFileSize()
            : conf.getLong(HConstants.HREGION_MAX_FILESIZE, HConstants.DEFAULT_MAX_FILE_SIZE);
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      Configuration storeConf = StoreUtils.createStoreConfiguration(conf, table, family);
      familyWriters.add(
          new FamilyWriter(
              storeConf, new Path(directory, family.getNameAsString()), family, includesTags));
    }
  }

  @Override
  public void append(List<Cell> row) throws IOException {
    if (row.isEmpty()) {
      return;
    }
    if (!continuesRow(row.get(0))) {
      startRow(row.get(0));
    }
    previousRowCell = row.get(row.size() - 1);
    for (Cell cell : row) {
      if (cell.getTimestamp() == HConstants.LATEST_TIMESTAMP) {
        // HBase does not replace LATEST_TIMESTAMP in an HFile, so the cell would mask every later
        // write.
        throw new IllegalArgumentException(
            "A cell of row "
                + formatRowKey(cell)
                + " has no timestamp. HFiles require explicit timestamps.");
      }
      getFamilyWriter(cell).append(cell);
    }
  }

  private boolean continuesRow(Cell cell) {
    return previousRowCell != null
        && CellUtil.matchingRows(cell, previousRowCell)
        && COMPARATOR.compare(cell, previousRowCell) > 0;
  }

  private void startRow(Cell cell) throws IOException {
    if (previousRowCell != null && COMPARATOR.compareRows(cell, previousRowCell) <= 0) {
      throw new IllegalArgumentException(
          "Row "
              + formatRowKey(cell)
              + " is out of order. Row keys, and the cells of a row, must be ascending.");
    }
    int previousRegionIndex = nextRegionIndex;
    while (nextRegionIndex < regionStarts.length
        && COMPARATOR.compareRows(
                cell, regionStarts[nextRegionIndex], 0, regionStarts[nextRegionIndex].length)
            >= 0) {
      nextRegionIndex++;
    }
    for (FamilyWriter family : familyWriters) {
      if (nextRegionIndex != previousRegionIndex || family.getCurrentFileSize() >= maxFileBytes) {
        family.closeCurrentFile();
      }
    }
  }

  private FamilyWriter getFamilyWriter(Cell cell) throws NoSuchColumnFamilyException {
    for (FamilyWriter family : familyWriters) {
      if (family.matchesFamily(cell)) {
        return family;
      }
    }
    throw new NoSuchColumnFamilyException(
        "Table %s has no column family %s."
            .formatted(table.getTableName(), Bytes.toStringBinary(CellUtil.cloneFamily(cell))));
  }

  private static String formatRowKey(Cell cell) {
    return Bytes.toStringBinary(CellUtil.cloneRow(cell));
  }

  @Override
  public List<String> finish() throws IOException {
    List<String> files = new ArrayList<>();
    for (FamilyWriter family : familyWriters) {
      family.closeCurrentFile();
      family.getFiles().forEach(file -> files.add(file.toString()));
    }
    finished = true;
    return files;
  }

  @Override
  public void close() throws IOException {
    if (finished) {
      return;
    }
    List<IOException> failures = new ArrayList<>();
    for (FamilyWriter family : familyWriters) {
      try {
        family.deleteFiles();
      } catch (IOException e) {
        failures.add(e);
      }
    }
    if (!failures.isEmpty()) {
      throw MultipleIOException.createIOException(failures);
    }
  }
}
