package io.cellcast.encode;

import io.cellcast.codec.BadValueException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Names;
import io.cellcast.config.NameSuggester;
import io.cellcast.mapping.FieldLocation.SingleColumn;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.LongType;

/** Resolves the fields of option {@code increment} to their columns. */
public final class CounterColumns {
  /** Negative, with eight different bytes. */
  private static final long PROBE_VALUE = 0x8182838485868788L;

  private CounterColumns() {}

  /** Throws unless HBase can increment each of {@code fieldNames}. */
  public static List<SingleColumn> resolve(
      TableMapping mapping, List<String> fieldNames, CastPolicy castPolicy) {
    return fieldNames.stream()
        .map(name -> resolveColumn(mapping, findField(mapping, name), castPolicy))
        .distinct()
        .toList();
  }

  private static FieldMapping findField(TableMapping mapping, String name) {
    List<String> names = List.of(mapping.schema().fieldNames());
    int index = Names.indexOf(name, names);
    if (index < 0) {
      throw new IllegalArgumentException(
          "Option increment names '%s', which is none of the fields %s.%s"
              .formatted(name, names, NameSuggester.suggestNearest(name, names)));
    }
    return mapping.fields().get(index);
  }

  private static SingleColumn resolveColumn(
      TableMapping mapping, FieldMapping field, CastPolicy castPolicy) {
    if (!(field.location() instanceof SingleColumn column)) {
      throw createError(field, "is not stored in one cell. Name a field that is");
    }
    if (!(field.type() instanceof LongType)) {
      throw createError(
          field, "is %s. Cast it to BIGINT, or declare it as BIGINT".formatted(field.type().sql()));
    }
    if (!hasCounterEncoding(mapping, field, castPolicy)) {
      throw createError(
          field,
          "is not encoded as HBase's counters are. Set codec.%s=bytes, with no codec options"
              .formatted(field.name()));
    }
    for (FieldMapping other : mapping.fields()) {
      if (!other.equals(field) && column.isSameColumn(other.location())) {
        throw createError(
            field, "shares its column with field %s. Remove one of them".formatted(other.name()));
      }
    }
    return column;
  }

  /** Tests the codec's output, because options such as {@code reversed} change it. */
  private static boolean hasCounterEncoding(
      TableMapping mapping, FieldMapping field, CastPolicy castPolicy) {
    CellBuffer cell = new CellBuffer();
    try {
      mapping
          .bindCodec(field)
          .encoder()
          .encode(
              new InternalRowValueSource(field.type(), field.type(), castPolicy)
                  .moveTo(new GenericInternalRow(new Object[] {PROBE_VALUE}), 0),
              cell);
    } catch (BadValueException e) {
      return false;
    }
    return Arrays.equals(cell.toByteArray(), Bytes.toBytes(PROBE_VALUE));
  }

  private static IllegalArgumentException createError(FieldMapping field, String reason) {
    return new IllegalArgumentException(
        "Option increment names field %s, which %s.".formatted(field.name(), reason));
  }
}
