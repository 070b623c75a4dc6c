package io.cellcast.codec.compressed;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Codec;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.schema.WireReader;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decompresses each cell for an inner codec, and compresses what that encodes. */
final class CompressedCodec implements Codec {
  private final Codec inner;
  private final boolean innerDecodesEmptyCell;
  private final boolean hasEmptyValue;
  private final CompressionFormat[] formats;
  private final @Nullable Decompressor[] decompressors;
  private final int maxSize;
  private final String maxSizeOption;
  private final WireReader in = new WireReader();
  private final BoundedBuffer uncompressed;

  /** The first of {@code formats} is written, and read unless a cell has another's magic number. */
  CompressedCodec(Binding binding, Codec inner, List<CompressionFormat> formats, int maxSize) {
    this.inner = inner;
    this.formats = formats.toArray(CompressionFormat[]::new);
    this.maxSize = maxSize;
    Type type = binding.declaredType().or(inner::type).orElseGet(binding::requireType);
    innerDecodesEmptyCell = inner.decodesEmptyCell();
    hasEmptyValue = type.equals(Type.STRING) || type.equals(Type.BINARY);
    decompressors = new Decompressor[formats.size()];
    maxSizeOption = "codec." + binding.field() + ".maxSize";
    uncompressed = new BoundedBuffer(maxSize);
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) throws IOException {
    try {
      decompress(bytes, offset, length);
      if (uncompressed.getSize() > 0 || innerDecodesEmptyCell) {
        inner.decode(uncompressed.getArray(), 0, uncompressed.getSize(), out);
      } else if (hasEmptyValue) {
        out.putBytes(bytes, offset, 0);
      }
    } finally {
      uncompressed.clear();
    }
  }

  @Override
  public Optional<String> findUnknownField(byte[] bytes, int offset, int length)
      throws IOException {
    try {
      decompress(bytes, offset, length);
      return inner.findUnknownField(uncompressed.getArray(), 0, uncompressed.getSize());
    } finally {
      uncompressed.clear();
    }
  }

  private void decompress(byte[] bytes, int offset, int length) {
    int index = formats.length - 1;
    while (index > 0 && !formats[index].hasSignatureAt(bytes, offset, length)) {
      index--;
    }
    Decompressor decompressor = decompressors[index];
    if (decompressor == null) {
      decompressor = formats[index].createDecompressor();
      decompressors[index] = decompressor;
    }
    try {
      decompressor.decompress(in.open(bytes, offset, length), uncompressed);
    } catch (BoundedBuffer.SizeLimitException e) {
      throw new BadCellException(
          "the cell decompresses to more than %d bytes: raise %s"
              .formatted(maxSize, maxSizeOption));
    } catch (IOException | BadCellException e) {
      throw new BadCellException(
          "the cell is not valid %s: %s".formatted(formats[index], e.getMessage()), e);
    }
  }

  @Override
  public Optional<Encoder> encoder() {
    return inner.encoder().map(this::wrapEncoder);
  }

  private Encoder wrapEncoder(Encoder innerEncoder) {
    Compressor compressor = formats[0].createCompressor();
    CellBuffer encoded = new CellBuffer();
    return (value, out) -> {
      encoded.truncate(0);
      innerEncoder.encode(value, encoded);
      if (encoded.size() > maxSize) {
        throw new BadValueException(
            "the value encodes to %d bytes, and a read would reject more than %d: raise %s"
                .formatted(encoded.size(), maxSize, maxSizeOption));
      }
      compressor.compress(encoded.toByteArray(), out);
    };
  }

  @Override
  public Optional<Type> type() {
    return inner.type();
  }

  @Override
  public boolean prunesFields() {
    return inner.prunesFields();
  }
}
