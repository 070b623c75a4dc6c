package io.cellcast.hbase;

import java.io.IOException;

/** A response may be incomplete or wrong, and the same read must be sent again. */
final class UnreliableResponseException extends IOException {
  private static final long serialVersionUID = 1L;

  UnreliableResponseException(String message) {
    super(message);
  }
}
