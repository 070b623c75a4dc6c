package io.cellcast.errors;

import org.jspecify.annotations.Nullable;

/** A cell or row key does not match its mapping. The message names it and gives a hint. */
public final class BadDataException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BadDataException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
