package io.cellcast.hfiles.snapshot;

import io.cellcast.bytes.CellView;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoder;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.nio.ByteBuff;
import org.apache.hadoop.hbase.nio.SingleByteBuff;

/** Reads blocks of any encoding but NONE through HBase's seeker, which allocates each cell. */
final class SeekerCellReader implements BlockCellReader {
  private final DataBlockEncoder.EncodedSeeker seeker;
  private boolean hasCell;

  SeekerCellReader(HFile.Reader file, Configuration conf) {
    DataBlockEncoder encoder = file.getDataBlockEncoding().getEncoder();
    seeker = encoder.createSeeker(encoder.newDataBlockDecodingContext(conf, file.getFileContext()));
  }

  @Override
  public void setBlock(ByteBuff data) {
    seeker.setCurrentBuffer(
        new UncountedByteBuff(
            ByteBuffer.wrap(data.array(), data.arrayOffset() + data.position(), data.remaining())
                .slice()));
    hasCell = true;
  }

  @Override
  public boolean readCell(CellView target) {
    if (!hasCell) {
      return false;
    }
    Cell cell = seeker.getCell();
    KeyValueUtil.appendToByteArray(
        cell, target.allocate(cell.getSerializedSize()), 0, /* withTags= */ true);
    target.setSequenceId(cell.getSequenceId());
    hasCell = seeker.next();
    return true;
  }

  /** Skips the reference count check on each byte, which only pooled off-heap buffers need. */
  private static final class UncountedByteBuff extends SingleByteBuff {
    UncountedByteBuff(ByteBuffer buffer) {
      super(buffer);
    }

    @Override
    protected void checkRefCount() {}
  }
}
