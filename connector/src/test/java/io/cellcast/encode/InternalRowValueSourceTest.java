package io.cellcast.encode;

import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.codec.ValueSource;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.Test;

class InternalRowValueSourceTest {
  @Test
  void childSourceStaysValidAfterSiblingAccess() {
    DataType type = DataType.fromDDL("ARRAY<STRUCT<n: INT, inner: STRUCT<m: INT>>>");
    var items =
        new GenericArrayData(
            new Object[] {
              createRow(1, createRow(2)), createRow(3, createRow(4)), createRow(null, null)
            });
    ValueSource array =
        new InternalRowValueSource(type, type, new CastPolicy("UTC", false))
            .moveTo(createRow(items), 0);

    ValueSource first = array.element(0);
    ValueSource n = first.field(0);
    ValueSource m = first.field(1).field(0);
    array.element(1).field(1);
    array.element(2);

    assertThat(n.isNull()).isFalse();
    assertThat(n.getLong()).isEqualTo(1);
    assertThat(m.getLong()).isEqualTo(2);
    assertThat(array.element(2).field(0).isNull()).isTrue();
    assertThat(array.element(1).field(1).field(0).getLong()).isEqualTo(4);
  }

  private static InternalRow createRow(Object... values) {
    return new GenericInternalRow(values);
  }
}
