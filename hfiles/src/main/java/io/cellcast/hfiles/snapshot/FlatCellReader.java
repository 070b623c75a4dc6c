package io.cellcast.hfiles.snapshot;

import io.cellcast.bytes.CellView;
import io.cellcast.bytes.KeyValueLayout;
import java.io.IOException;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.nio.ByteBuff;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.WritableUtils;

/**
 * Reads, without copying, blocks that store complete KeyValues: those with the encoding NONE or
 * ROW_INDEX_V1. The per-cell allocation of HBase's scanner would double the cost of a scan.
 */
final class FlatCellReader implements BlockCellReader {
  private final DataBlockReader blocks;
  private final boolean hasRowIndex;
  private final boolean hasTags;
  private final boolean hasSequenceIds;
  private byte[] block = {};
  private int position;
  private int limit;

  FlatCellReader(HFile.Reader file, DataBlockReader blocks) {
    this.blocks = blocks;
    hasRowIndex = file.getDataBlockEncoding() == DataBlockEncoding.ROW_INDEX_V1;
    hasTags = file.getFileContext().isIncludesTags();
    hasSequenceIds = file.getHFileInfo().shouldIncludeMemStoreTS();
  }

  static boolean supportsEncoding(DataBlockEncoding encoding) {
    return encoding == DataBlockEncoding.NONE || encoding == DataBlockEncoding.ROW_INDEX_V1;
  }

  @Override
  public void setBlock(ByteBuff data) throws IOException {
    block = data.array();
    position = data.arrayOffset() + data.position();
    limit = data.arrayOffset() + data.limit();
    if (hasRowIndex) {
      // The row index follows the cells, and ends with their total length.
      limit =
          blocks.checkBounds(
              position + Integer.toUnsignedLong(Bytes.toInt(block, limit - Integer.BYTES)), limit);
    }
  }

  @Override
  public boolean readCell(CellView target) throws IOException {
    int start = position;
    if (start == limit) {
      return false;
    }
    byte[] bytes = block;
    int end = blocks.checkBounds(start + KeyValueLayout.readCellLength(bytes, start), limit);
    int cursor = end;
    if (hasTags) {
      int tagsLength = KeyValueLayout.readTagsLength(bytes, cursor);
      cursor += KeyValue.TAGS_LENGTH_SIZE + tagsLength;
      end = tagsLength > 0 ? cursor : end;
    }
    long sequenceId = 0;
    if (hasSequenceIds) {
      int size = WritableUtils.decodeVIntSize(bytes[cursor]);
      sequenceId = size == 1 ? bytes[cursor] : Bytes.readAsVLong(bytes, cursor);
      cursor += size;
    }
    position = blocks.checkBounds(cursor, limit);
    target.wrap(bytes, start, end - start).setSequenceId(sequenceId);
    return true;
  }
}
