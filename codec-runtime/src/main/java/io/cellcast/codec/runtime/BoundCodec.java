package io.cellcast.codec.runtime;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Codec;
import io.cellcast.codec.CodecProvider;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.FormatDetector;
import io.cellcast.codec.NullableKeyFormat;
import io.cellcast.codec.SelfDelimitingKeyFormat;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;

/** A field's codec and resolved type. It handles empty cells and exceptions for every codec. */
public final class BoundCodec {
  private final DefaultBinding binding;
  private final String name;
  private final Codec codec;
  private final Type type;
  private final boolean decodesEmptyCell;

  private BoundCodec(DefaultBinding binding, Codec codec, Type type) {
    this.binding = binding;
    this.name = binding.provider().name();
    this.codec = codec;
    this.type = type;
    this.decodesEmptyCell = codec.decodesEmptyCell();
  }

  /**
   * Binds the named codec, or throws an IllegalArgumentException that names the invalid setting.
   */
  public static BoundCodec bind(CodecRegistry registry, String name, FieldSpec spec) {
    DefaultBinding binding = new DefaultBinding(registry, registry.get(name), spec, 0);
    Codec codec = binding.bindCodec();
    Type type = spec.declaredType().or(codec::type).orElseGet(binding::requireType);
    return new BoundCodec(binding, codec, type);
  }

  public String name() {
    return name;
  }

  public Codec codec() {
    return codec;
  }

  public Type type() {
    return type;
  }

  public Optional<Charset> getKeyCharset() {
    return binding.provider().getKeyCharset(binding);
  }

  public Optional<NullableKeyFormat> getNullableKeyFormat() {
    return binding.provider().getNullableKeyFormat(binding);
  }

  public Optional<SelfDelimitingKeyFormat> getSelfDelimitingKeyFormat() {
    return binding.provider().getSelfDelimitingKeyFormat(binding);
  }

  public boolean hasFormatDetector() {
    return binding.provider().getFormatDetector().isPresent();
  }

  /** Returns empty if the codec has no detector, or its detector does not match or fails. */
  public Optional<FormatDetector.Match> detectFormat(List<byte[]> cells) {
    return detectFormat(binding, cells);
  }

  /** Runs the named codec's detector without binding the codec, so {@code spec} needs no type. */
  public static Optional<FormatDetector.Match> detectFormat(
      CodecRegistry registry, String name, FieldSpec spec, List<byte[]> cells) {
    return detectFormat(new DefaultBinding(registry, registry.get(name), spec, 0), cells);
  }

  private static Optional<FormatDetector.Match> detectFormat(
      DefaultBinding binding, List<byte[]> cells) {
    try {
      return binding
          .provider()
          .getFormatDetector()
          .flatMap(detector -> detector.detect(binding, cells));
    } catch (RuntimeException e) {
      // Detectors run on other codecs' fields, whose queries they must not fail.
      return Optional.empty();
    }
  }

  /**
   * Calls the named codec's suggestFix without binding the codec. An exception counts as no fix.
   */
  public static Optional<String> suggestFix(
      CodecRegistry registry, String name, FieldSpec spec, byte[] cell) {
    try {
      CodecProvider provider = registry.get(name);
      return provider.suggestFix(new DefaultBinding(registry, provider, spec, 0), cell);
    } catch (RuntimeException e) {
      return Optional.empty();
    }
  }

  public Optional<String> suggestFix(byte[] cell) {
    return binding.provider().suggestFix(binding, cell);
  }

  /** Decodes a cell into a sink that is NULL. A bad cell leaves it NULL, and throws. */
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    try {
      if (length > 0 || decodesEmptyCell) {
        codec.decode(bytes, offset, length, out);
      } else if (type.equals(Type.STRING) || type.equals(Type.BINARY)) {
        out.putBytes(bytes, offset, 0);
      }
    } catch (IOException | RuntimeException e) {
      out.putNull();
      throw e instanceof BadCellException bad ? bad : new BadCellException(e.toString(), e);
    }
  }

  /** Returns the encoder, or throws an IllegalArgumentException if the field is read-only. */
  public CheckedEncoder encoder() {
    Encoder encoder =
        codec
            .encoder()
            .orElseThrow(() -> new IllegalArgumentException("codec " + name + " is read-only"));
    return (value, out) -> {
      try {
        encoder.encode(value, out);
      } catch (IOException | RuntimeException e) {
        throw e instanceof BadValueException bad ? bad : new BadValueException(e.toString(), e);
      }
    };
  }

  /** Returns the encoder, or empty if the field is read-only. */
  public Optional<CheckedEncoder> encoderIfWritable() {
    try {
      return Optional.of(encoder());
    } catch (IllegalArgumentException readOnly) {
      return Optional.empty();
    }
  }

  /** An encoder whose every failure is a {@link BadValueException}. */
  @FunctionalInterface
  public interface CheckedEncoder {
    void encode(ValueSource value, CellBuffer out);
  }
}
