package io.cellcast.codec;

import org.jspecify.annotations.Nullable;

/**
 * Thrown if a format cannot represent a value exactly. The connector adds the row and field to the
 * message.
 */
public final class BadValueException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * Creates an exception without a cause.
   *
   * @param reason why the value cannot be encoded
   */
  public BadValueException(String reason) {
    this(reason, null);
  }

  /**
   * Creates an exception with a cause.
   *
   * @param reason why the value cannot be encoded
   * @param cause the underlying exception, or null
   */
  public BadValueException(String reason, @Nullable Throwable cause) {
    super(reason, cause);
  }
}
