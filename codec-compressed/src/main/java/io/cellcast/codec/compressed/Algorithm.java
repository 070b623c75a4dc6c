package io.cellcast.codec.compressed;

/** The compression algorithms. */
enum Algorithm {
  GZIP,
  ZLIB,
  SNAPPY,
  LZ4,
  ZSTD
}
