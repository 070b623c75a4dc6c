package io.cellcast.codec.spelling;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Validates UTF-8 without allocating. */
public final class Utf8Validator {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final long HIGH_BITS = 0x8080808080808080L;

  // The states of a DFA. Each is the offset of its six bits in an element of TRANSITIONS.
  private static final int ACCEPT = 6;
  private static final int ONE_REMAINING = 12;
  private static final int TWO_REMAINING = 18;
  private static final int THREE_REMAINING = 24;
  private static final int AFTER_E0 = 30;
  private static final int AFTER_ED = 36;
  private static final int AFTER_F0 = 42;
  private static final int AFTER_F4 = 48;
  private static final int STATE_BITS = 63;

  /** For each byte, the successor of each state. A transition is then a shift, with no branch. */
  private static final long[] TRANSITIONS = new long[256];

  // The well-formed byte sequences of the Unicode standard. All others lead to error state 0.
  static {
    addTransition(ACCEPT, 0x00, 0x7F, ACCEPT);
    addTransition(ACCEPT, 0xC2, 0xDF, ONE_REMAINING);
    addTransition(ACCEPT, 0xE0, 0xE0, AFTER_E0);
    addTransition(ACCEPT, 0xE1, 0xEC, TWO_REMAINING);
    addTransition(ACCEPT, 0xED, 0xED, AFTER_ED);
    addTransition(ACCEPT, 0xEE, 0xEF, TWO_REMAINING);
    addTransition(ACCEPT, 0xF0, 0xF0, AFTER_F0);
    addTransition(ACCEPT, 0xF1, 0xF3, THREE_REMAINING);
    addTransition(ACCEPT, 0xF4, 0xF4, AFTER_F4);
    addTransition(ONE_REMAINING, 0x80, 0xBF, ACCEPT);
    addTransition(TWO_REMAINING, 0x80, 0xBF, ONE_REMAINING);
    addTransition(THREE_REMAINING, 0x80, 0xBF, TWO_REMAINING);
    addTransition(AFTER_E0, 0xA0, 0xBF, ONE_REMAINING);
    addTransition(AFTER_ED, 0x80, 0x9F, ONE_REMAINING);
    addTransition(AFTER_F0, 0x90, 0xBF, TWO_REMAINING);
    addTransition(AFTER_F4, 0x80, 0x8F, TWO_REMAINING);
  }

  private Utf8Validator() {}

  private static void addTransition(int state, int firstByte, int lastByte, int next) {
    for (int b = firstByte; b <= lastByte; b++) {
      TRANSITIONS[b] |= (long) next << state;
    }
  }

  /**
   * Validates bytes.
   *
   * @param bytes the array
   * @param offset the index of the first byte
   * @param length the number of bytes
   * @return true if the bytes are well-formed UTF-8
   */
  public static boolean isValid(byte[] bytes, int offset, int length) {
    return isAscii(bytes, offset, length) || isAccepted(bytes, offset, length);
  }

  /**
   * Copies bytes, and checks short inputs for ASCII in the same pass.
   *
   * @param bytes the source array
   * @param offset the index of the first source byte
   * @param target the target array
   * @param start the index of the first target byte
   * @param length the number of bytes
   * @return true if the bytes are ASCII; false if they still need {@link #isValid}
   */
  public static boolean copy(byte[] bytes, int offset, byte[] target, int start, int length) {
    if (length < Long.BYTES || length > 4 * Long.BYTES) {
      System.arraycopy(bytes, offset, target, start, length);
      return false;
    }
    // For short strings, overlapping words avoid a call and unpredictable branches on the
    // length.
    int last = length - Long.BYTES;
    int second = Math.min(Long.BYTES, last);
    int third = Math.min(2 * Long.BYTES, last);
    long a = (long) WORDS.get(bytes, offset);
    long b = (long) WORDS.get(bytes, offset + second);
    long c = (long) WORDS.get(bytes, offset + third);
    long d = (long) WORDS.get(bytes, offset + last);
    WORDS.set(target, start, a);
    WORDS.set(target, start + second, b);
    WORDS.set(target, start + third, c);
    WORDS.set(target, start + last, d);
    return ((a | b | c | d) & HIGH_BITS) == 0;
  }

  private static boolean isAccepted(byte[] bytes, int offset, int length) {
    long state = ACCEPT;
    for (int i = offset; i < offset + length; i++) {
      // A shift uses only the low six bits of its distance.
      state = TRANSITIONS[bytes[i] & 0xFF] >>> (int) state;
    }
    return (state & STATE_BITS) == ACCEPT;
  }

  private static boolean isAscii(byte[] bytes, int offset, int length) {
    long combinedBits = 0;
    if (length < Long.BYTES) {
      for (int i = 0; i < length; i++) {
        combinedBits |= bytes[offset + i];
      }
      return combinedBits >= 0;
    }
    int last = offset + length - Long.BYTES;
    if (length <= 4 * Long.BYTES) {
      // For short strings, overlapping reads avoid a loop whose exit is mispredicted.
      combinedBits =
          readWord(bytes, offset)
              | readWord(bytes, Math.min(offset + Long.BYTES, last))
              | readWord(bytes, Math.min(offset + 2 * Long.BYTES, last));
    } else {
      for (int index = offset; index < last; index += Long.BYTES) {
        combinedBits |= readWord(bytes, index);
      }
    }
    return ((combinedBits | readWord(bytes, last)) & HIGH_BITS) == 0;
  }

  /**
   * Tests whether a string can be encoded as UTF-8.
   *
   * @param text the string
   * @return false if it has an unpaired surrogate
   */
  public static boolean isWellFormed(String text) {
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
        return false;
      }
      i += Character.charCount(codePoint);
    }
    return true;
  }

  private static long readWord(byte[] bytes, int index) {
    return (long) WORDS.get(bytes, index);
  }
}
