package io.cellcast.codec.avro;

/** The encoding of a top-level {@code bytes} datum after Confluent's header. */
enum ConfluentBytes {
  /** Only the payload, as Confluent's serializer writes it. */
  RAW,
  /** Avro's encoding: the length, then the payload. */
  LENGTH_PREFIXED
}
