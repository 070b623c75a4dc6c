package io.cellcast.hfiles.snapshot;

import io.cellcast.bytes.CellView;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.nio.ByteBuff;

/** Reads the cells of one data block at a time into reused KeyValues. */
interface BlockCellReader {
  /** Returns the fastest reader for the encoding of {@code file}. */
  static BlockCellReader create(HFile.Reader file, DataBlockReader blocks, Configuration conf) {
    if (FlatCellReader.supportsEncoding(file.getDataBlockEncoding())) {
      return new FlatCellReader(file, blocks);
    }
    return FastDiffCellReader.supportsFile(file)
        ? new FastDiffCellReader(file, blocks)
        : new SeekerCellReader(file, conf);
  }

  /** Starts reading {@code block}, a result of {@link DataBlockReader}. */
  void setBlock(ByteBuff block) throws IOException;

  /**
   * Sets {@code target} to the block's next cell, with its stored sequence ID. May overwrite the
   * buffer that an earlier call assigned to {@code target}.
   *
   * @return false at the end of the block, or if no block is set
   */
  boolean readCell(CellView target) throws IOException;
}
