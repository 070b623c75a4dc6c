package io.cellcast.decode;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.SelfDelimitingKeyFormat;
import io.cellcast.mapping.RowKeyLayout;

/** Splits row keys into their parts. */
public final class RowKeySplitter {
  private final int saltLength;
  private final ImmutableBytes prefix;
  private final RowKeyLayout.Part[] parts;
  private final int[] partStarts;
  private final int[] partEnds;

  public RowKeySplitter(RowKeyLayout layout) {
    saltLength = layout.getSaltLength();
    prefix = layout.prefix();
    parts = layout.parts().toArray(RowKeyLayout.Part[]::new);
    partStarts = new int[parts.length];
    partEnds = new int[parts.length];
  }

  /**
   * Splits a row key, for {@link #getPartOffset} and {@link #getPartLength}.
   *
   * @throws BadCellException if a literal is missing, or the length does not match the layout
   */
  public void split(byte[] key, int offset, int length) {
    int end = offset + length;
    int position = skipLiteral(prefix, key, Math.min(offset + saltLength, end), end);
    for (int i = 0; i < parts.length; i++) {
      RowKeyLayout.Part part = parts[i];
      partStarts[i] = position;
      if (position == end && part.isOmissible()) {
        partEnds[i] = position;
      } else if (part.hasNullSeparatorAt(key, position, end)) {
        partEnds[i] = position;
        position += part.getNullSeparator().length();
      } else {
        partEnds[i] = findPartEnd(part, i == parts.length - 1, key, position, end);
        position =
            partEnds[i] == end && part.isSeparatorOmissible()
                ? end
                : skipLiteral(part.suffix(), key, partEnds[i], end);
      }
    }
    if (position < end && parts.length > 0) {
      throw new BadCellException(
          "The row key has %d trailing bytes after its last part".formatted(end - position));
    }
  }

  private static int findPartEnd(
      RowKeyLayout.Part part, boolean isLast, byte[] key, int position, int end) {
    SelfDelimitingKeyFormat format = part.getSelfDelimitingFormat();
    if (format != null) {
      int partEnd = format.findEnd(key, position, end);
      if (partEnd < 0 && (!isLast || position == end || !part.suffix().isEmpty())) {
        throw new BadCellException(
            "The bytes of %s are missing, truncated or not in codec %s"
                .formatted(part.field().name(), part.field().codec()));
      }
      return partEnd < 0 ? end : partEnd;
    }
    if (part.endsAtSeparator()) {
      return findSeparatedEnd(part, key, position, end);
    }
    // Without an explicit length, the codec gives the better error for the remaining bytes.
    if (isLast && part.suffix().isEmpty() && part.field().location().getExplicitKeyLength() == 0) {
      return end;
    }
    if (end - position < part.width()) {
      throw new BadCellException(
          "The row key has %d bytes left, but needs %d for field %s"
              .formatted(end - position, part.width(), part.field().name()));
    }
    return position + part.width();
  }

  private static int findSeparatedEnd(RowKeyLayout.Part part, byte[] key, int start, int end) {
    int firstSeparator = part.suffix().indexIn(key, start, end);
    if (firstSeparator < 0) {
      if (part.isSeparatorOmissible()) {
        return end;
      }
      throw new BadCellException(
          "The row key has no separator '%s' after field %s"
              .formatted(part.suffix(), part.field().name()));
    }
    // With one candidate, or none at a character boundary, the codec reports any invalid text.
    return part.boundaries() == null || part.suffix().indexIn(key, firstSeparator + 1, end) < 0
        ? firstSeparator
        : Math.max(firstSeparator, part.findSeparator(key, start, end));
  }

  private static int skipLiteral(ImmutableBytes literal, byte[] key, int position, int end) {
    if (!literal.isEmpty() && !literal.matchesAt(key, position, end)) {
      throw new BadCellException("The row key is missing the literal '%s'".formatted(literal));
    }
    return position + literal.length();
  }

  public int getPartOffset(int partIndex) {
    return partStarts[partIndex];
  }

  public int getPartLength(int partIndex) {
    return partEnds[partIndex] - partStarts[partIndex];
  }
}
