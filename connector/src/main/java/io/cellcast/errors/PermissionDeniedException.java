package io.cellcast.errors;

import java.io.IOException;
import java.io.UncheckedIOException;

/** HBase denied an operation because the user lacks a permission. */
public final class PermissionDeniedException extends UncheckedIOException {
  private static final long serialVersionUID = 1L;

  public PermissionDeniedException(String message, IOException cause) {
    super(message, cause);
  }
}
