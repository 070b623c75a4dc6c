package io.cellcast.codec.testing;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Option;
import io.cellcast.codec.Type;
import io.cellcast.codec.runtime.BoundCodec;
import io.cellcast.codec.runtime.CodecRegistry;
import io.cellcast.codec.runtime.FieldSpec;
import io.cellcast.codec.runtime.ValueVector;
import io.cellcast.codec.runtime.VectorCursor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A field for tests, bound and executed as in the connector. Values are represented as in {@link
 * Values}. Option names have no prefix, and paths are local.
 */
public final class TestField {
  private static final CodecRegistry REGISTRY = CodecRegistry.forContextClassLoader();

  private final String codec;
  private final Spec spec;
  private BoundCodec bound;

  private TestField(String codec, Spec spec) {
    this.codec = codec;
    this.spec = spec;
  }

  /** A field of the given type or, if that is null, of the codec's own. */
  public static TestField of(String codec, Type type) {
    return new TestField(
        codec,
        new Spec(Optional.ofNullable(type), Map.of(), ZoneOffset.UTC, false, OptionalInt.empty()));
  }

  public TestField with(String option, String value) {
    Map<String, String> options = new TreeMap<>(spec.options);
    options.put(option, value);
    return new TestField(
        codec, new Spec(spec.declaredType, options, spec.sessionZone, spec.isKey, spec.keyLength));
  }

  public TestField withType(Type type) {
    return new TestField(
        codec,
        new Spec(Optional.of(type), spec.options, spec.sessionZone, spec.isKey, spec.keyLength));
  }

  public TestField inSession(ZoneId zone) {
    return new TestField(
        codec, new Spec(spec.declaredType, spec.options, zone, spec.isKey, spec.keyLength));
  }

  public TestField asKey(OptionalInt length) {
    return new TestField(
        codec, new Spec(spec.declaredType, spec.options, spec.sessionZone, true, length));
  }

  /** Binds the codec on first use, and throws if the type or an option is invalid. */
  public BoundCodec bound() {
    if (bound == null) {
      bound = BoundCodec.bind(REGISTRY, codec, spec);
    }
    return bound;
  }

  public Type type() {
    return bound().type();
  }

  /** Decodes a cell from the middle of a larger array, as HBase supplies it. */
  public Object decode(byte[] cell) {
    byte[] padded = new byte[cell.length + 24];
    Arrays.fill(padded, (byte) '7');
    System.arraycopy(cell, 0, padded, 11, cell.length);
    byte[] before = padded.clone();
    ValueVector vector = newVector();
    bound().decode(padded, 11, cell.length, vector);
    assertArrayEquals(before, padded, "the codec changed the cell");
    return Values.read(type(), vector);
  }

  /** Encodes a value after other bytes, as in a composite key. */
  public byte[] encode(Object value) {
    ValueVector vector = newVector();
    Values.write(type(), value, vector);
    CellBuffer out = new CellBuffer();
    out.write('7');
    bound().encoder().encode(vector, out);
    assertEquals('7', out.array()[0], "the encoder modified the preceding bytes");
    return Arrays.copyOfRange(out.array(), 1, out.size());
  }

  private ValueVector newVector() {
    VectorCursor cursor = new VectorCursor();
    ValueVector vector = cursor.newVector(type());
    cursor.advance();
    return vector;
  }

  @Override
  public String toString() {
    return codec
        + spec.declaredType.map(type -> " " + type).orElse("")
        + (spec.isKey ? " key " : " ")
        + spec.options;
  }

  private record Spec(
      Optional<Type> declaredType,
      Map<String, String> options,
      ZoneId sessionZone,
      boolean isKey,
      OptionalInt keyLength)
      implements FieldSpec, Option.FileLoader {
    @Override
    public String field() {
      return "f";
    }

    @Override
    public String optionText(String codec, String option) {
      assertTrue(
          REGISTRY.get(codec).options().stream().anyMatch(known -> known.name().equals(option)),
          () -> codec + " reads the option " + option + " without declaring it");
      return options.get(option);
    }

    @Override
    public Option.FileLoader fileLoader() {
      return this;
    }

    @Override
    public byte[] file(String path) {
      try {
        return Files.readAllBytes(Path.of(path));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public Map<String, byte[]> folder(String path) {
      try (Stream<Path> files = Files.list(Path.of(path))) {
        return files.collect(
            Collectors.toMap(each -> each.getFileName().toString(), each -> file(each.toString())));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
