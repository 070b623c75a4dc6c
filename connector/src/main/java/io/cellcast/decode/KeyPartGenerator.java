package io.cellcast.decode;

import static java.util.Objects.requireNonNull;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Type;
import io.cellcast.codec.runtime.BoundCodec;
import io.cellcast.codec.runtime.ValueVector;
import io.cellcast.codec.runtime.VectorCursor;
import io.cellcast.mapping.KeyExpression;
import io.cellcast.mapping.RowKeyLayout;
import io.cellcast.mapping.SparkTypeConverter;
import io.cellcast.mapping.TableMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Computes the bytes of a generated key part from the bytes of its inputs. Writes, reads and
 * pushdown all start from the stored bytes, so they agree even where a codec changes a value, or
 * where equal values have several encodings. One thread uses an instance.
 */
public final class KeyPartGenerator {
  private record Input(int partIndex, boolean isNullable, BoundCodec codec, ValueVector vector) {}

  private final int partIndex;
  private final RowKeyLayout.Part part;
  private final KeyExpression expression;
  private final Function<InternalRow, @Nullable Object> evaluator;
  private final VectorCursor inputCursor = new VectorCursor();
  private final List<Input> inputs = new ArrayList<>();
  private final InternalRow inputRow;
  private final VectorCursor resultCursor = new VectorCursor();
  private final Type resultType;
  private final ValueVector resultVector;
  private final BoundCodec.CheckedEncoder encoder;
  private final CellBuffer buffer = new CellBuffer();

  // Consecutive keys often share their inputs.
  private final ImmutableBytes[] lastInputs;
  private @Nullable ImmutableBytes lastResult;

  private KeyPartGenerator(TableMapping mapping, int partIndex) {
    RowKeyLayout layout = mapping.rowKey();
    this.partIndex = partIndex;
    part = layout.parts().get(partIndex);
    expression = requireNonNull(part.expression());
    evaluator = expression.createEvaluator();
    ColumnVector[] columns = new ColumnVector[expression.inputs().size()];
    for (int i = 0; i < columns.length; i++) {
      int inputIndex = layout.indexOf(expression.inputs().get(i));
      BoundCodec codec = mapping.bindCodec(expression.inputs().get(i));
      ValueVector vector = inputCursor.newVector(codec.type());
      inputs.add(new Input(inputIndex, layout.parts().get(inputIndex).isNullable(), codec, vector));
      columns[i] =
          new HBaseColumnVector(SparkTypeConverter.toSpark(codec.type()), vector, inputCursor);
    }
    inputRow = new ColumnarBatch(columns, 1).getRow(0);
    lastInputs = new ImmutableBytes[columns.length];
    resultType = part.field().getCellType();
    resultVector = resultCursor.newVector(resultType);
    encoder = mapping.bindCodec(part.field()).encoder();
  }

  /** Creates a generator for each generated part of the row key, in key order. */
  public static List<KeyPartGenerator> createAll(TableMapping mapping) {
    List<RowKeyLayout.Part> parts = mapping.rowKey().parts();
    return IntStream.range(0, parts.size())
        .filter(index -> parts.get(index).expression() != null)
        .mapToObj(index -> new KeyPartGenerator(mapping, index))
        .toList();
  }

  public int getPartIndex() {
    return partIndex;
  }

  public KeyExpression getExpression() {
    return expression;
  }

  /**
   * Returns the part's bytes without its separator; empty for NULL.
   *
   * @param bytesByPartIndex supplies the bytes of each input in the same form
   * @throws BadCellException if an input does not decode
   * @throws BadValueException if the expression fails, or the part cannot store its value
   */
  public ImmutableBytes generate(IntFunction<ImmutableBytes> bytesByPartIndex) {
    for (int i = 0; i < lastInputs.length; i++) {
      ImmutableBytes bytes = bytesByPartIndex.apply(inputs.get(i).partIndex());
      if (!bytes.equals(lastInputs[i])) {
        lastInputs[i] = bytes;
        lastResult = null;
      }
    }
    if (lastResult == null) {
      decodeInputs();
      lastResult = encodeResult(() -> evaluator.apply(inputRow));
    }
    return lastResult;
  }

  /** Returns all bytes that the part can have, if it has at most {@code maxCount} buckets. */
  public Optional<List<ImmutableBytes>> listBuckets(int maxCount) {
    return expression.listPossibleValues(maxCount).map(this::encodeResults);
  }

  private List<ImmutableBytes> encodeResults(List<Supplier<@Nullable Object>> results) {
    Set<ImmutableBytes> encodings = new TreeSet<>();
    for (Supplier<@Nullable Object> result : results) {
      try {
        encodings.add(encodeResult(result));
      } catch (BadValueException unstorable) {
        // No valid key has this value.
      }
    }
    return List.copyOf(encodings);
  }

  private void decodeInputs() {
    inputCursor.reset();
    inputCursor.advance();
    for (int i = 0; i < lastInputs.length; i++) {
      Input input = inputs.get(i);
      if (!lastInputs[i].isEmpty() || !input.isNullable()) {
        input.codec().decode(lastInputs[i].bytes(), 0, lastInputs[i].length(), input.vector());
      }
    }
  }

  private ImmutableBytes encodeResult(Supplier<@Nullable Object> result) {
    resultCursor.reset();
    resultCursor.advance();
    buffer.truncate(0);
    Object value;
    try {
      value = result.get();
      if (value != null) {
        SparkValues.putValue(value, resultType, resultVector);
        encoder.encode(resultVector, buffer);
      }
    } catch (Exception e) { // Scala throws checked exceptions undeclared.
      throw new BadValueException("%s failed: %s".formatted(expression, e.getMessage()), e);
    }
    if (value == null && !part.isNullable()) {
      throw new BadValueException("%s is NULL, which a key cannot hold".formatted(expression));
    }
    return ImmutableBytes.of(buffer.toByteArray());
  }
}
