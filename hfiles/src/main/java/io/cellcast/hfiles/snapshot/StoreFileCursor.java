package io.cellcast.hfiles.snapshot;

import io.cellcast.bytes.CellView;
import io.cellcast.bytes.KeyValueLayout;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.io.Reference;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.nio.ByteBuff;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileReader;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Moves forward over the rows of one non-empty store file, with all versions and delete markers.
 * {@link #seek} must be called first.
 */
final class StoreFileCursor {
  private static final CellComparator COMPARATOR = CellComparator.getInstance();

  private final DataBlockReader blocks;
  private final BlockCellReader cellReader;

  /** Bounds of a half file, which a region references after a split or merge. */
  private final byte @Nullable [] startRow;

  private final byte @Nullable [] stopRow;

  /** The sequence ID of a bulk load, which replaces those of the file's cells. */
  private final long bulkLoadSequenceId;

  private final boolean isBulkLoaded;

  /** The first cell of the next row. */
  private final CellView head = new CellView();

  private CellView[] rowCells = {new CellView(), new CellView()};
  private boolean hasRow;
  private boolean hasOnlyPutsInRange;
  private boolean hasMultipleVersions;

  StoreFileCursor(HStoreFile storeFile, Configuration conf) {
    StoreFileReader reader = storeFile.getReader();
    HFile.Reader file = reader.getHFileReader();
    blocks =
        new DataBlockReader(file, ((LinkedStoreFileInfo) storeFile.getFileInfo()).getAllocator());
    cellReader = BlockCellReader.create(file, blocks, conf);
    byte[] keepsSequenceIds = storeFile.getMetadataValue(HStoreFile.SKIP_RESET_SEQ_ID);
    isBulkLoaded =
        reader.isBulkLoaded() && (keepsSequenceIds == null || !Bytes.toBoolean(keepsSequenceIds));
    bulkLoadSequenceId = reader.getSequenceID();
    Reference reference = storeFile.getFileInfo().getReference();
    byte[] splitRow =
        reference == null
            ? null
            : CellUtil.cloneRow(new KeyValue.KeyOnlyKeyValue(reference.getSplitKey()));
    boolean isTopHalf = storeFile.getFileInfo().isTopReference();
    startRow = isTopHalf ? splitRow : null;
    stopRow = isTopHalf ? null : splitRow;
  }

  boolean hasRow() {
    return hasRow;
  }

  /** Returns the first cell of the next row. Valid if {@link #hasRow}, until the cursor moves. */
  KeyValue peek() {
    return head;
  }

  /**
   * Skips the rows before {@code row}, and {@code row} itself unless {@code isInclusive}. After the
   * first call, {@link #isHeadBefore} must be true for the same arguments.
   */
  void seek(byte[] row, boolean isInclusive) throws IOException {
    if (startRow != null && Arrays.compareUnsigned(row, startRow) < 0) {
      seek(startRow, true);
      return;
    }
    blocks.releasePreviousBlocks();
    ByteBuff block =
        blocks.seekToBlock(
            isInclusive
                ? PrivateCellUtil.createFirstOnRow(row)
                : PrivateCellUtil.createLastOnRow(row));
    if (block != null) {
      cellReader.setBlock(block);
    }
    do {
      hasRow = readCell(head);
    } while (hasRow && isHeadBefore(row, isInclusive));
    applyStopRow();
  }

  /** Whether {@link #seek} would skip the next row. */
  boolean isHeadBefore(byte[] row, boolean isInclusive) {
    return COMPARATOR.compareRows(head, row, 0, row.length) < (isInclusive ? 0 : 1);
  }

  /**
   * Consumes the next row. Its cells are valid until the cursor moves again.
   *
   * @param minTimestamp the inclusive lower bound for {@link #hasOnlyPutsInRange}
   * @param maxTimestamp the inclusive upper bound for it
   */
  Cell[] readRow(long minTimestamp, long maxTimestamp) throws IOException {
    blocks.releasePreviousBlocks();
    CellView[] cells = rowCells;
    CellView cell = cells[0];
    swapCells(head, cell);
    int rowLength = cell.getRowLength();
    int cellCount = 0;
    boolean onlyPutsInRange = true;
    boolean multipleVersions = false;
    byte[] bytes = cell.getBuffer();
    int start = cell.getOffset();
    int valueOffset = KeyValueLayout.readValueOffset(bytes, start);
    while (true) {
      boolean hasTags =
          start + cell.getLength() != valueOffset + KeyValueLayout.readValueLength(bytes, start);
      onlyPutsInRange &=
          !hasTags && KeyValueLayout.isPutInRange(bytes, valueOffset, minTimestamp, maxTimestamp);
      if (++cellCount == cells.length) {
        cells = growRowCells();
      }
      cell = cells[cellCount];
      if (!readCell(cell)) {
        hasRow = false;
        break;
      }
      byte[] nextBytes = cell.getBuffer();
      int nextStart = cell.getOffset();
      int nextValueOffset = KeyValueLayout.readValueOffset(nextBytes, nextStart);
      int keyMatch =
          KeyValueLayout.matchKeys(
              bytes, start, valueOffset, nextBytes, nextStart, nextValueOffset, rowLength);
      if (keyMatch == KeyValueLayout.DIFFERENT_ROW) {
        swapCells(head, cell);
        break;
      }
      multipleVersions |= keyMatch == KeyValueLayout.SAME_COLUMN;
      bytes = nextBytes;
      start = nextStart;
      valueOffset = nextValueOffset;
    }
    hasOnlyPutsInRange = onlyPutsInRange;
    hasMultipleVersions = multipleVersions;
    applyStopRow();
    return Arrays.copyOf(cells, cellCount, Cell[].class);
  }

  /** Whether every cell of the row read last is a put without tags, within the timestamp bounds. */
  boolean hasOnlyPutsInRange() {
    return hasOnlyPutsInRange;
  }

  /** Whether the row read last has two cells of one column. */
  boolean hasMultipleVersions() {
    return hasMultipleVersions;
  }

  private boolean readCell(CellView target) throws IOException {
    while (!cellReader.readCell(target)) {
      ByteBuff block = blocks.readNextBlock();
      if (block == null) {
        return false;
      }
      cellReader.setBlock(block);
    }
    if (isBulkLoaded) {
      target.setSequenceId(bulkLoadSequenceId);
    }
    return true;
  }

  private void applyStopRow() {
    hasRow = hasRow && (stopRow == null || isHeadBefore(stopRow, true));
  }

  private CellView[] growRowCells() {
    int oldLength = rowCells.length;
    rowCells = Arrays.copyOf(rowCells, 2 * oldLength);
    for (int i = oldLength; i < rowCells.length; i++) {
      rowCells[i] = new CellView();
    }
    return rowCells;
  }

  /** Swaps instead of copying, because two views must not share a buffer that is overwritten. */
  private static void swapCells(CellView left, CellView right) {
    byte[] buffer = left.getBuffer();
    int offset = left.getOffset();
    int length = left.getLength();
    long sequenceId = left.getSequenceId();
    left.wrap(right.getBuffer(), right.getOffset(), right.getLength())
        .setSequenceId(right.getSequenceId());
    right.wrap(buffer, offset, length).setSequenceId(sequenceId);
  }
}
