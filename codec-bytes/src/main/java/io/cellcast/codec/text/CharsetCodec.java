package io.cellcast.codec.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Codec;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.util.Optional;

/** Transcodes between a charset and a codec of UTF-8 text. */
final class CharsetCodec implements Codec {
  private static final int MAX_UTF8_PER_CHAR = 3;

  private final ReadWriteCodec utf8;
  private final Charset charset;
  private final CharsetDecoder decoder;
  private final CharsetEncoder toUtf8 = UTF_8.newEncoder();
  private final String option;
  private CharBuffer chars = CharBuffer.allocate(0);
  private ByteBuffer text = ByteBuffer.allocate(0);

  CharsetCodec(ReadWriteCodec utf8, Charset charset, String field) {
    this.utf8 = utf8;
    this.charset = charset;
    this.decoder = charset.newDecoder();
    this.option = "codec." + field + ".charset";
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) throws IOException {
    int maxChars = (int) Math.ceil(length * (double) decoder.maxCharsPerByte());
    if (maxChars > chars.capacity()) {
      chars = CharBuffer.allocate(maxChars);
      text = ByteBuffer.allocate(Math.multiplyExact(maxChars, MAX_UTF8_PER_CHAR));
    }
    ByteBuffer cell = ByteBuffer.wrap(bytes, offset, length);
    if (!decoder.reset().decode(cell, chars.clear(), true).isUnderflow()
        || !decoder.flush(chars).isUnderflow()
        || !toUtf8.reset().encode(chars.flip(), text.clear(), true).isUnderflow()) {
      throw new BadCellException("the text is not valid " + charset + ": check " + option);
    }
    utf8.decode(text.array(), text.arrayOffset(), text.position(), out);
  }

  @Override
  public Optional<Encoder> encoder() {
    if (!charset.canEncode()) {
      throw new IllegalArgumentException(
          "Java has no encoder for " + charset + ": change " + option);
    }
    return Optional.of(this::encode);
  }

  private void encode(ValueSource value, CellBuffer out) throws IOException {
    int start = out.size();
    utf8.encode(value, out);
    String written = new String(out.array(), start, out.size() - start, UTF_8);
    out.truncate(start);
    byte[] bytes = written.getBytes(charset);
    // The round trip also detects characters that an encoder silently replaces with similar
    // ones.
    if (!new String(bytes, charset).equals(written)) {
      String unmappable =
          written
              .codePoints()
              .mapToObj(Character::toString)
              .filter(
                  character -> !new String(character.getBytes(charset), charset).equals(character))
              .findFirst()
              .map(character -> "'%s' (U+%04X)".formatted(character, character.codePointAt(0)))
              .orElse("this text");
      throw new BadValueException(
          "%s cannot hold %s: change %s".formatted(charset, unmappable, option));
    }
    out.write(bytes);
  }

  @Override
  public boolean decodesEmptyCell() {
    return utf8.decodesEmptyCell();
  }
}
