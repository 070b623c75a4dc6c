package io.cellcast.encode;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.BadValueException;
import io.cellcast.mapping.SparkTypeConverter;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.CharVarcharCodegenUtils;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.VarcharType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Some;

/**
 * Casts a scalar value as INSERT does. Spark does so for a batch write, but not for a streaming
 * write.
 */
final class StoreAssignmentCast {
  private final DataType inputType;
  private final DataType declaredType;
  private final Cast cast;
  private final GenericInternalRow scratchRow = new GenericInternalRow(1);

  StoreAssignmentCast(DataType inputType, DataType declaredType, CastPolicy castPolicy) {
    this.inputType = inputType;
    this.declaredType = declaredType;
    DataType targetType = SparkTypeConverter.toSpark(SparkTypeConverter.toCodec(declaredType));

    if (!(castPolicy.isStrict()
        ? Cast.canUpCast(inputType, targetType)
        : Cast.canANSIStoreAssign(inputType, targetType))) {
      throw new IllegalArgumentException(
          "INSERT does not implicitly cast %s to the declared type %s. Cast the column first."
              .formatted(inputType.sql(), declaredType.sql()));
    }
    cast =
        new Cast(
            new BoundReference(0, inputType, true),
            targetType,
            new Some<>(castPolicy.timeZone()),
            EvalMode.ANSI());
  }

  /** Casts the non-null value at {@code index}, and returns it as the only field of a row. */
  SpecializedGetters apply(SpecializedGetters values, int index) {
    scratchRow.update(0, values.get(index, inputType));
    try {
      scratchRow.update(0, applyLengthCheck(cast.eval(scratchRow)));
    } catch (RuntimeException e) {
      throw new BadValueException(
          "Cannot cast %s to the declared type %s. Change the value or the type."
              .formatted(
                  ByteEscaper.quote(ImmutableBytes.of(values.get(index, inputType).toString())),
                  declaredType.sql()));
    }
    return scratchRow;
  }

  private Object applyLengthCheck(Object value) {
    if (declaredType instanceof CharType charType) {
      return CharVarcharCodegenUtils.charTypeWriteSideCheck((UTF8String) value, charType.length());
    }
    return declaredType instanceof VarcharType varcharType
        ? CharVarcharCodegenUtils.varcharTypeWriteSideCheck(
            (UTF8String) value, varcharType.length())
        : value;
  }
}
