package io.cellcast.codec;

import org.jspecify.annotations.Nullable;

/**
 * Thrown if a cell does not encode exactly one value of its field's type. The connector adds the
 * table, row, column, codec and bytes to the message.
 */
public final class BadCellException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * Creates an exception without a cause.
   *
   * @param reason why the cell is invalid and, if known, how to fix the mapping
   */
  public BadCellException(String reason) {
    this(reason, null);
  }

  /**
   * Creates an exception with a cause.
   *
   * @param reason why the cell is invalid and, if known, how to fix the mapping
   * @param cause the underlying exception, or null
   */
  public BadCellException(String reason, @Nullable Throwable cause) {
    // No stack trace: a PERMISSIVE scan may throw millions of these.
    super(reason, cause, false, false);
  }
}
