package io.cellcast.mapping;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.codec.SelfDelimitingKeyFormat;
import io.cellcast.config.ScanBounds;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;
import org.jspecify.annotations.Nullable;

/**
 * How fields compose a row key.
 *
 * @param salt null unless a salt byte precedes {@code prefix}
 * @param prefix the literal bytes before the first part
 * @param parts empty if the mapping has no key fields
 */
public record RowKeyLayout(@Nullable Salt salt, ImmutableBytes prefix, List<Part> parts)
    implements Serializable {
  /**
   * How a part stores NULL, which has no bytes of its own.
   *
   * @param separator follows a NULL of variable width; {@link Part#suffix} is also read there
   * @param isOmissible whether the key can end before this part: all later parts are nullable too
   * @param isSeparatorOmissible whether the key can end between a value and its separator
   * @param selfDelimitingFormat null unless the part is self-delimiting; {@code separator} then
   *     starts with the format's NULL
   */
  public record NullEncoding(
      ImmutableBytes separator,
      boolean isOmissible,
      boolean isSeparatorOmissible,
      @Nullable SelfDelimitingKeyFormat selfDelimitingFormat)
      implements Serializable {
    static NullEncoding of(SelfDelimitingKeyFormat format, ImmutableBytes suffix) {
      return new NullEncoding(
          ImmutableBytes.of(format.encodeNull()).concat(suffix), false, false, format);
    }
  }

  /**
   * A field in the row key.
   *
   * @param width its length in bytes, set explicitly or by the codec; 0 if it is variable
   * @param suffix the literal bytes that follow it
   * @param boundaries null unless {@code suffix} can occur inside a character of the part
   * @param nullEncoding null unless the part is nullable
   * @param expression null unless the field is generated
   */
  public record Part(
      FieldMapping field,
      int width,
      ImmutableBytes suffix,
      @Nullable CharacterBoundaries boundaries,
      @Nullable NullEncoding nullEncoding,
      @Nullable KeyExpression expression)
      implements Serializable {
    /** Whether the part ends where {@link #suffix} first appears. */
    public boolean endsAtSeparator() {
      return width == 0 && !suffix.isEmpty() && !isSelfDelimiting();
    }

    /** Whether the part takes all remaining bytes of the key. */
    public boolean extendsToKeyEnd() {
      return width == 0 && suffix.isEmpty() && !isSelfDelimiting();
    }

    /** Whether the part's own bytes determine where it ends. */
    public boolean isSelfDelimiting() {
      return getSelfDelimitingFormat() != null;
    }

    public @Nullable SelfDelimitingKeyFormat getSelfDelimitingFormat() {
      return nullEncoding == null ? null : nullEncoding.selfDelimitingFormat();
    }

    /** Whether NULL has higher key bytes than every value. */
    public boolean sortsNullLast() {
      SelfDelimitingKeyFormat format = getSelfDelimitingFormat();
      return format != null && format.sortsNullLast();
    }

    public boolean isNullable() {
      return nullEncoding != null;
    }

    public boolean isOmissible() {
      return nullEncoding != null && nullEncoding.isOmissible();
    }

    public boolean isSeparatorOmissible() {
      return nullEncoding != null && nullEncoding.isSeparatorOmissible();
    }

    /** The bytes that are written for a NULL of variable width. */
    public ImmutableBytes getNullSeparator() {
      return nullEncoding != null ? nullEncoding.separator() : suffix;
    }

    /** Whether the part at {@code start} is a NULL whose separator differs from {@link #suffix}. */
    public boolean hasNullSeparatorAt(byte[] key, int start, int end) {
      return nullEncoding != null
          && nullEncoding.separator().matchesAt(key, start, end)
          && !nullEncoding.separator().equals(suffix);
    }

    /** The index of the separator that ends the part at {@code start}, or -1. */
    public int findSeparator(byte[] key, int start, int end) {
      int index = suffix.indexIn(key, start, end);
      while (index >= 0 && boundaries != null && !boundaries.isComplete(key, start, index)) {
        index = suffix.indexIn(key, index + 1, end);
      }
      return index;
    }

    /** Whether splitting a row key that has {@code value} in this part returns {@code value}. */
    public boolean canHold(ImmutableBytes value) {
      SelfDelimitingKeyFormat format = getSelfDelimitingFormat();
      if (format != null) {
        return format.findEnd(value.bytes(), 0, value.length()) == value.length();
      }
      if (endsAtSeparator()) {
        byte[] terminated = value.concat(suffix).bytes();
        return !hasNullSeparatorAt(terminated, 0, terminated.length)
            && findSeparator(terminated, 0, terminated.length) == value.length();
      }
      return width == 0 || width == value.length();
    }

    /**
     * Each encoding of {@code value} with its separator; none if no row key can contain it. An
     * empty value means NULL.
     */
    public Stream<ImmutableBytes> listTerminatedForms(ImmutableBytes value) {
      if (value.isEmpty() && isNullable() && width == 0) {
        return isSelfDelimiting()
            ? Stream.of(getNullSeparator())
            : Stream.of(getNullSeparator(), suffix).distinct();
      }
      return canHold(value) ? Stream.of(value.concat(suffix)) : Stream.empty();
    }

    /** Whether a key can end with {@code value}, without a separator. Empty means NULL. */
    public boolean canEndKeyWith(ImmutableBytes value) {
      return value.isEmpty() ? isOmissible() : isSeparatorOmissible() && canHold(value);
    }
  }

  public RowKeyLayout {
    for (int i = 0; i < parts.size() - 1; i++) {
      Part part = parts.get(i);
      if (part.extendsToKeyEnd()) {
        throw new IllegalArgumentException(
            ("Option rowkey has no boundary between %1$s and %2$s. Add a length, as in"
                    + " %1$s(8), or a separator, as in %1$s, '|', %2$s")
                .formatted(part.field().name(), parts.get(i + 1).field().name()));
      }
    }
  }

  public int getSaltLength() {
    return salt == null ? 0 : Salt.LENGTH;
  }

  /** The number of salts; 1 if the key is not salted. */
  public int getBucketCount() {
    return salt == null ? 1 : salt.bucketCount();
  }

  /** Whether the key has a salt or a generated part. */
  public boolean hasComputedBytes() {
    return salt != null || parts.stream().anyMatch(part -> part.expression() != null);
  }

  /** The index of the part of {@code field}, or -1. */
  public int indexOf(FieldMapping field) {
    return Iterables.indexOf(parts, part -> part.field().equals(field));
  }

  public boolean isGenerated(FieldMapping field) {
    return parts.stream().anyMatch(part -> part.field().equals(field) && part.expression() != null);
  }

  /** The row keys within {@code bounds} that have this layout's {@code prefix}. */
  public ImmutableRangeSet<ImmutableBytes> getKeyRanges(ScanBounds bounds) {
    if (salt == null || prefix.isEmpty()) {
      return bounds.getKeyRanges(prefix);
    }
    // The additional salt exposes a table that has more buckets than the mapping says.
    return KeyRanges.union(
        new Salt(salt.bucketCount() + 1)
            .listPrefixes(prefix).stream()
                .flatMap(saltedPrefix -> bounds.getKeyRanges(saltedPrefix).asRanges().stream()));
  }

  /** The layout in the syntax of the option {@code rowkey}. */
  @Override
  public String toString() {
    List<String> items = new ArrayList<>();
    addLiteral(prefix, items);
    for (Part part : parts) {
      items.add(part.field().name() + (part.width() > 0 ? "(" + part.width() + ")" : ""));
      addLiteral(part.suffix(), items);
    }
    return String.join(", ", items);
  }

  private static void addLiteral(ImmutableBytes literal, List<String> items) {
    if (!literal.isEmpty()) {
      items.add("'" + literal + "'");
    }
  }
}
