package io.cellcast.codec.compressed;

/** How compressed data is framed. Snappy and LZ4 have several incompatible containers. */
enum Container {
  /** No framing: one Snappy or LZ4 block. */
  RAW,
  /** The frame or stream format that the algorithm's specification defines. */
  FRAMED,
  /** The blocks of Hadoop's {@code BlockCompressorStream}. */
  HADOOP,
  /** The output of snappy-java's {@code SnappyOutputStream}. */
  XERIAL,
  /** The output of lz4-java's {@code LZ4BlockOutputStream}. */
  LZ4_JAVA,
  /** One LZ4 block after its uncompressed size in four little-endian bytes. */
  SIZE_PREFIXED
}
