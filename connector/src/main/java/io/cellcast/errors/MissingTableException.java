package io.cellcast.errors;

/** The HBase table does not exist. The message names the table and the cluster. */
public final class MissingTableException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  public MissingTableException(String message, Throwable cause) {
    super(message, cause);
  }
}
