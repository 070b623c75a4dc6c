package io.cellcast.errors;

/** A mapping does not match its table's column families or sampled rows. */
public final class InvalidMappingException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  public InvalidMappingException(String message) {
    super(message);
  }
}
