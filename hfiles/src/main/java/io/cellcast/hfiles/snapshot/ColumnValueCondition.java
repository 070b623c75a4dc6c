package io.cellcast.hfiles.snapshot;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyValueLayout;
import java.util.Arrays;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.filter.ByteArrayComparable;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;

/**
 * Evaluates a {@link SingleColumnValueFilter} on the newest visible cell of its column, instead of
 * on every cell of a row. A row without that column is rejected.
 */
final class ColumnValueCondition implements Predicate<Cell[]> {
  private final byte[] column;
  private final CompareOperator operator;
  private final ByteArrayComparable operand;

  /** The column's index in the last row that had it. Adjacent rows usually have equal columns. */
  private int predictedIndex;

  ColumnValueCondition(SingleColumnValueFilter filter) {
    column =
        KeyValueLayout.encodeColumn(
                ImmutableBytes.of(filter.getFamily()), ImmutableBytes.of(filter.getQualifier()))
            .bytes();
    operator = filter.getCompareOperator();
    operand = filter.getComparator();
  }

  @Override
  public boolean test(Cell[] row) {
    int index = predictedIndex;
    if (index >= row.length
        || !matchesColumn(row[index])
        || (index > 0 && matchesColumn(row[index - 1]))) {
      index = 0;
      while (index < row.length && !matchesColumn(row[index])) {
        index++;
      }
      if (index == row.length) {
        return false;
      }
      predictedIndex = index;
    }
    Cell cell = row[index];
    // Positive if the operand is greater than the cell's value.
    int order =
        operand.compareTo(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
    return switch (operator) {
      case LESS -> order > 0;
      case LESS_OR_EQUAL -> order >= 0;
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case GREATER_OR_EQUAL -> order <= 0;
      case GREATER -> order < 0;
      case NO_OP -> throw new IllegalArgumentException("A value filter cannot have operator NO_OP");
    };
  }

  private boolean matchesColumn(Cell cell) {
    KeyValue keyValue = (KeyValue) cell;
    byte[] bytes = keyValue.getBuffer();
    int start = KeyValueLayout.getColumnOffset(keyValue.getOffset(), keyValue.getRowLength());
    int length =
        KeyValueLayout.getColumnLength(
            start, KeyValueLayout.readValueOffset(bytes, keyValue.getOffset()));
    return Arrays.equals(bytes, start, start + length, column, 0, column.length);
  }
}
