package io.cellcast.hfiles.snapshot;

import io.cellcast.bytes.CellView;
import io.cellcast.bytes.KeyValueLayout;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.nio.ByteBuff;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.WritableUtils;

/**
 * Reads blocks with the encoding FAST_DIFF, the most common one, directly from their arrays.
 *
 * <p>After the block's decoded size, each cell has: flags, key length, value length, the length of
 * the key prefix that it shares with the previous cell, the rest of its row key and qualifier, the
 * timestamp's last bytes, type, value, tags and sequence ID. The flags omit the fields that repeat
 * the previous cell's, and only the block's first cell has the family.
 */
final class FastDiffCellReader implements BlockCellReader {
  private static final int SHARED_TIMESTAMP_BYTES_MASK = 0b111;
  private static final int REPEATS_KEY_LENGTH = 1 << 3;
  private static final int REPEATS_VALUE_LENGTH = 1 << 4;
  private static final int REPEATS_TYPE = 1 << 5;
  private static final int REPEATS_VALUE = 1 << 6;

  private final DataBlockReader blocks;
  private final boolean hasTags;
  private final boolean hasSequenceIds;
  private byte[] block = {};
  private int position;
  private int limit;

  /** The current cell's key, without its timestamp and type. */
  private byte[] key = {};

  private int keyLength;

  /** The index of the family length in {@link #key}; 0 before a block's first cell. */
  private int rowEnd;

  private int familyEnd;
  private long timestamp;
  private byte type;
  private int valueOffset;
  private int valueLength;

  FastDiffCellReader(HFile.Reader file, DataBlockReader blocks) {
    this.blocks = blocks;
    hasTags = file.getFileContext().isIncludesTags();
    hasSequenceIds = file.getHFileInfo().shouldIncludeMemStoreTS();
  }

  /** Compressed tags need HBase's dictionary. */
  static boolean supportsFile(HFile.Reader file) {
    return file.getDataBlockEncoding() == DataBlockEncoding.FAST_DIFF
        && !file.getFileContext().isCompressTags();
  }

  @Override
  public void setBlock(ByteBuff data) {
    block = data.array();
    position = data.arrayOffset() + data.position() + Integer.BYTES;
    limit = data.arrayOffset() + data.limit();
    rowEnd = 0;
  }

  @Override
  public boolean readCell(CellView target) throws IOException {
    if (position >= limit) {
      return false;
    }
    int flags = block[position++];
    if ((flags & REPEATS_KEY_LENGTH) == 0) {
      keyLength = readLength() - KeyValue.TIMESTAMP_TYPE_SIZE;
      if (keyLength > key.length) {
        key = Arrays.copyOf(key, 2 * keyLength);
      }
    }
    if ((flags & REPEATS_VALUE_LENGTH) == 0) {
      valueLength = readLength();
    }
    readKey(readLength());
    readTimestamp(Long.BYTES - (flags & SHARED_TIMESTAMP_BYTES_MASK));
    if ((flags & REPEATS_TYPE) == 0) {
      type = block[position++];
    }
    if ((flags & REPEATS_VALUE) == 0) {
      valueOffset = position;
      position += valueLength;
    }
    copyCell(target, hasTags ? readLength() : 0);
    target.setSequenceId(hasSequenceIds ? readSequenceId() : 0);
    blocks.checkBounds(position, limit);
    return true;
  }

  private void readKey(int sharedLength) {
    if (rowEnd == 0) {
      readKeyBytes(0, keyLength);
      rowEnd = KeyValue.ROW_LENGTH_SIZE + Bytes.toShort(key, 0);
      familyEnd = rowEnd + KeyValue.FAMILY_LENGTH_SIZE + key[rowEnd];
    } else if (sharedLength >= rowEnd) {
      readKeyBytes(sharedLength, keyLength);
    } else {
      if (sharedLength < KeyValue.ROW_LENGTH_SIZE) {
        readRowLength(sharedLength);
      }
      readKeyBytes(Math.max(sharedLength, KeyValue.ROW_LENGTH_SIZE), rowEnd);
      readKeyBytes(familyEnd, keyLength);
    }
  }

  /** Reads another row key length, and moves the family to follow that row key. */
  private void readRowLength(int sharedLength) {
    readKeyBytes(sharedLength, KeyValue.ROW_LENGTH_SIZE);
    int shift = KeyValue.ROW_LENGTH_SIZE + Bytes.toShort(key, 0) - rowEnd;
    System.arraycopy(key, rowEnd, key, rowEnd + shift, familyEnd - rowEnd);
    rowEnd += shift;
    familyEnd += shift;
  }

  private void readKeyBytes(int start, int end) {
    System.arraycopy(block, position, key, start, end - start);
    position += end - start;
  }

  private void readTimestamp(int storedByteCount) {
    long value = timestamp >>> (storedByteCount * Byte.SIZE);
    for (int i = 0; i < storedByteCount; i++) {
      value = value << Byte.SIZE | Byte.toUnsignedLong(block[position++]);
    }
    timestamp = value;
  }

  /** Writes the current cell as a KeyValue, and consumes its tags. */
  private void copyCell(CellView target, int tagsLength) {
    int columnEnd = KeyValue.ROW_OFFSET + keyLength;
    int keyEnd = columnEnd + KeyValue.TIMESTAMP_TYPE_SIZE;
    int valueEnd = keyEnd + valueLength;
    byte[] cell =
        target.allocate(
            tagsLength == 0 ? valueEnd : valueEnd + KeyValue.TAGS_LENGTH_SIZE + tagsLength);
    KeyValueLayout.writeLengths(cell, 0, keyEnd - KeyValue.ROW_OFFSET, valueLength);
    System.arraycopy(key, 0, cell, KeyValue.ROW_OFFSET, keyLength);
    KeyValueLayout.writeTimestampAndType(cell, columnEnd, timestamp, type);
    System.arraycopy(block, valueOffset, cell, keyEnd, valueLength);
    if (tagsLength > 0) {
      System.arraycopy(
          block, position, cell, Bytes.putAsShort(cell, valueEnd, tagsLength), tagsLength);
      position += tagsLength;
    }
  }

  /** Reads a varint. No part of a cell is longer than its block. */
  private int readLength() throws IOException {
    int length = block[position++];
    if (length >= 0) {
      return length;
    }
    long value = length & 0x7F;
    for (int shift = 7; block[position - 1] < 0; shift += 7) {
      value |= (block[position++] & 0x7FL) << shift;
    }
    return blocks.checkBounds(value, limit);
  }

  private long readSequenceId() {
    long sequenceId = Bytes.readAsVLong(block, position);
    position += WritableUtils.decodeVIntSize(block[position]);
    return sequenceId;
  }
}
