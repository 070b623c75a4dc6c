package io.cellcast.codec.schema;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type;

/**
 * Limits the memory that one cell decodes to. An item of an array or map may have few bytes or
 * none, so the cell's length alone is not a limit.
 */
public final class ValueBudget {
  private static final int BASE_VALUE_LIMIT = 4_000_000;
  private static final int VALUES_PER_BYTE = 2;

  private long remaining;

  /**
   * Returns the cost of one value.
   *
   * @param type the value's type
   * @return the number of values that it occupies in memory, excluding the items of arrays and maps
   */
  public static int widthOf(Type type) {
    return type.kind() != Type.Kind.STRUCT
        ? 1
        : 1 + type.fields().stream().mapToInt(field -> widthOf(field.type())).sum();
  }

  /**
   * Resets the budget for a cell.
   *
   * @param length the cell's length in bytes
   */
  public void open(int length) {
    remaining = BASE_VALUE_LIMIT + (long) VALUES_PER_BYTE * length;
  }

  /**
   * Deducts items from the budget, before they are allocated.
   *
   * @param items the number of items
   * @param width the {@link #widthOf} one item
   * @throws BadCellException if the budget is exceeded
   */
  public void spend(long items, int width) {
    if (items > remaining || items * width > remaining) {
      throw new BadCellException(
          "the cell decodes to more than the limit of %d values plus %d per byte: if it is valid, select fewer nested fields"
              .formatted(BASE_VALUE_LIMIT, VALUES_PER_BYTE));
    }
    remaining -= items * width;
  }
}
