package io.cellcast.codec.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.UTF8StreamJsonParser;
import com.fasterxml.jackson.core.sym.ByteQuadsCanonicalizer;
import com.fasterxml.jackson.core.util.BufferRecycler;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.schema.TypePath;
import io.cellcast.codec.schema.ValueBudget;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A Jackson parser that is reused across cells and exposes values without copying. Jackson's
 * factory would create a parser per cell and copy each string twice, which takes 1.4 to 2.4 times
 * the CPU time.
 */
final class ReusableJsonParser extends UTF8StreamJsonParser {

  /** The symbol table retains every key, so a parser is replaced after this many input bytes. */
  private static final long MAX_BYTES_PER_PARSER = 1 << 20;

  private static final StreamReadConstraints LIMITS =
      StreamReadConstraints.builder().maxNestingDepth(TypePath.MAX_DEPTH).build();
  private static final int SYMBOL_FEATURES =
      JsonFactory.Feature.CANONICALIZE_FIELD_NAMES.getMask()
          | JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW.getMask();
  private static final byte[] EMPTY_BUFFER = {};
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;

  final ValueBudget budget = new ValueBudget();

  private long bytesParsed;
  private boolean inCell;

  ReusableJsonParser() {
    super(
        new IOContext(LIMITS, new BufferRecycler(), ContentReference.unknown(), false),
        JsonParser.Feature.collectDefaults(),
        null,
        null,
        ByteQuadsCanonicalizer.createRoot().makeChild(SYMBOL_FEATURES),
        EMPTY_BUFFER,
        0,
        0,
        0,
        false);
  }

  /** Returns false after a cell failed partway, or after {@link #MAX_BYTES_PER_PARSER}. */
  boolean isReusable() {
    return !inCell && bytesParsed < MAX_BYTES_PER_PARSER;
  }

  /** Sets the input to a cell and returns its first token. */
  JsonToken startCell(byte[] bytes, int offset, int length) throws IOException {
    inCell = true;
    bytesParsed += length;
    budget.open(length);
    _inputBuffer = bytes;
    // The cell is valid UTF-8, so a first byte of 0xEF implies at least three bytes.
    boolean hasByteOrderMark =
        length > 0
            && bytes[offset] == (byte) 0xEF
            && bytes[offset + 1] == (byte) 0xBB
            && bytes[offset + 2] == (byte) 0xBF;
    _inputPtr = hasByteOrderMark ? offset + 3 : offset;
    _inputEnd = offset + length;
    while (_inputEnd > _inputPtr && isWhitespace(bytes[_inputEnd - 1])) {
      _inputEnd--;
    }
    JsonToken firstToken = nextToken();
    if (firstToken == null) {
      throw new BadCellException("expected a JSON value, but found only whitespace");
    }
    if (firstToken.isNumeric()) {
      // Jackson consumes the whitespace after a root-level number, which would shift the slice in
      // readRawValue.
      requireEnd();
    }
    return firstToken;
  }

  void finishCell() {
    requireEnd();
    _inputBuffer = EMPTY_BUFFER;
    inCell = false;
  }

  private void requireEnd() {
    if (_inputPtr < _inputEnd) {
      throw new BadCellException("unexpected trailing bytes after the JSON value");
    }
  }

  private static boolean isWhitespace(byte character) {
    return character == ' ' || character == '\n' || character == '\r' || character == '\t';
  }

  /** Consumes a slice of UTF-8 text. */
  @FunctionalInterface
  interface TextReader {
    void read(byte[] bytes, int offset, int length, ValueSink out);
  }

  /** Passes the current string to {@code reader}. Copies it only if it contains escapes. */
  void readString(TextReader reader, ValueSink out) throws IOException {
    if (!tryReadUnescapedString(reader, out)) {
      byte[] text = getText().getBytes(UTF_8);
      reader.read(text, 0, text.length, out);
    }
  }

  /**
   * Passes the current string to {@code reader} without copying, or returns false if Jackson must
   * decode it.
   */
  boolean tryReadUnescapedString(TextReader reader, ValueSink out) {
    byte[] bytes = _inputBuffer;
    int start = _inputPtr;
    for (int position = skipUnescapedBytes(bytes, start); position < _inputEnd; position++) {
      int next = bytes[position] & 0xFF;
      if (next == '"') {
        _inputPtr = position + 1;
        _tokenIncomplete = false;
        reader.read(bytes, start, position - start, out);
        return true;
      }
      if (next == '\\' || next < ' ') {
        break;
      }
    }
    return false;
  }

  /** Scans eight bytes at a time for a quote, a backslash or a control character. */
  private int skipUnescapedBytes(byte[] bytes, int start) {
    int position = start;
    for (; _inputEnd - position >= Long.BYTES; position += Long.BYTES) {
      long word = (long) LONGS.get(bytes, position);
      // Each subtraction sets the high bit of any byte that is less than its subtrahend.
      long matchMask =
          ((word ^ ('"' * ONES)) - ONES) | ((word ^ ('\\' * ONES)) - ONES) | (word - ' ' * ONES);
      matchMask &= ~word & (ONES << 7);
      if (matchMask != 0) {
        return position + (Long.numberOfTrailingZeros(matchMask) >>> 3);
      }
    }
    return position;
  }

  /** Passes the JSON text of the current value, which must not be a string, to {@code reader}. */
  void readRawValue(TextReader reader, ValueSink out) throws IOException {
    int start = _inputPtr - getTextLength();
    skipChildren();
    reader.read(_inputBuffer, start, _inputPtr - start, out);
  }
}
