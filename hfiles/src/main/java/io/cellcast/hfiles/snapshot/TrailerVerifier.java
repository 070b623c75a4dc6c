package io.cellcast.hfiles.snapshot;

import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.io.FSDataInputStreamWrapper;
import org.apache.hadoop.hbase.io.hfile.BlockType;
import org.apache.hadoop.hbase.io.hfile.CorruptHFileException;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;

/**
 * Verifies an HFile's trailer, which has no checksum but determines where a scan ends and the index
 * size.
 */
final class TrailerVerifier {
  private TrailerVerifier() {}

  /** Validates the trailer's last block offset and the index against the data blocks. */
  static void verifyTrailer(HFile.Reader file, Configuration conf) throws IOException {
    Optional<Cell> lastKey = file.getLastKey();
    if (lastKey.isEmpty()) {
      return;
    }
    long lastBlockOffset = file.getTrailer().getLastDataBlockOffset();
    try (HFileScanner scanner = file.getScanner(conf, false, true)) {
      byte[] magic = new byte[BlockType.MAGIC_LENGTH];
      FSDataInputStreamWrapper streams = file.getContext().getInputStreamWrapper();
      streams.getStream(streams.shouldUseHBaseChecksum()).readFully(lastBlockOffset, magic);
      if (!BlockType.parse(magic, 0, magic.length).isData()) {
        throw new IOException(
            "no data block at the trailer's last block offset " + lastBlockOffset);
      }
      if (scanner.seekTo(lastKey.get()) != 0) {
        throw new IOException("the block index does not resolve the last key");
      }
    } catch (IOException | RuntimeException e) {
      throw new CorruptHFileException("Cannot verify the trailer of HFile " + file.getPath(), e);
    }
  }
}
