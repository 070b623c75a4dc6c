package io.cellcast.hfiles.snapshot;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Estimates row keys that split a region into partitions of equal size, from the root block indexes
 * of its HFiles.
 */
final class SplitPointEstimator {
  private SplitPointEstimator() {}

  static List<byte[]> estimateSplitPoints(
      List<HStoreFile> files, byte[] startRow, byte[] stopRow, int partitionCount)
      throws IOException {
    NavigableMap<byte[], Long> segmentSizes = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (HStoreFile file : files) {
      addSegments(file.getReader().getHFileReader(), segmentSizes);
    }
    // After a region split, half of each file belongs to the other daughter.
    segmentSizes.headMap(startRow, false).clear();
    if (stopRow.length > 0) {
      segmentSizes.tailMap(stopRow, true).clear();
    }
    double partitionBytes =
        segmentSizes.values().stream().mapToLong(bytes -> bytes).sum() / (double) partitionCount;
    List<byte[]> splitPoints = new ArrayList<>();
    long precedingBytes = 0;
    int previousPartition = 0;
    for (Map.Entry<byte[], Long> segment : segmentSizes.entrySet()) {
      // A segment is assigned to the partition that contains its midpoint.
      int partition =
          Math.min(
              partitionCount - 1,
              (int) ((precedingBytes + segment.getValue() / 2.0) / partitionBytes));
      if (partition > previousPartition && precedingBytes > 0) {
        splitPoints.add(segment.getKey());
      }
      previousPartition = partition;
      precedingBytes += segment.getValue();
    }
    return splitPoints;
  }

  /**
   * Adds one segment per indexed row key, with the size in bytes up to the next indexed row key.
   */
  private static void addSegments(HFile.Reader file, Map<byte[], Long> segmentSizes)
      throws IOException {
    List<Cell> keys = readRootIndexKeys(file);
    if (keys.isEmpty()) {
      return;
    }
    long length = file.getTrailer().getLoadOnOpenDataOffset();
    NavigableMap<byte[], Long> offsets = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (int i = 0; i < keys.size(); i++) {
      // Index entries cover equal sizes, except the last, which is half full on average.
      offsets.putIfAbsent(
          CellUtil.cloneRow(keys.get(i)), (long) (length * (i / (keys.size() - 0.5))));
    }
    // A multi-level index may have very few root entries.
    file.midKey().ifPresent(midKey -> offsets.putIfAbsent(CellUtil.cloneRow(midKey), length / 2));
    long end = length;
    for (Map.Entry<byte[], Long> row : offsets.descendingMap().entrySet()) {
      long offset = Math.min(row.getValue(), end);
      segmentSizes.merge(row.getKey(), end - offset, Long::sum);
      end = offset;
    }
  }

  /** Uses reflection, because the index reader's methods are public but its class is not. */
  private static List<Cell> readRootIndexKeys(HFile.Reader file) throws IOException {
    Object index = file.getDataBlockIndexReader();
    try {
      var getRootBlockKey = index.getClass().getMethod("getRootBlockKey", int.class);
      getRootBlockKey.setAccessible(true);
      List<Cell> keys = new ArrayList<>();
      for (int i = 0; i < file.getTrailer().getDataIndexCount(); i++) {
        keys.add((Cell) getRootBlockKey.invoke(index, i));
      }
      return keys;
    } catch (ReflectiveOperationException e) {
      throw new IOException("Cannot read the block index of HFile " + file.getPath(), e);
    }
  }
}
