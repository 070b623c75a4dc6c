package io.cellcast.codec.protobuf;

import io.cellcast.codec.ValueSink;
import io.cellcast.codec.schema.WireReader;

/**
 * Reads the value after a field's tag. Multiple occurrences of a message are merged, so all {@link
 * #read} calls are between {@link #start} and {@link #finish}.
 */
@FunctionalInterface
interface ValueReader {
  default void start() {}

  void read(WireReader in, ValueSink out);

  default void finish(ValueSink out) {}

  /** Reads a value that has exactly one occurrence. */
  default void readComplete(WireReader in, ValueSink out) {
    start();
    read(in, out);
    finish(out);
  }
}
