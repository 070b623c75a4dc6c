package io.cellcast.pushdown;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.mapping.RowKeyLayout;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.apache.hbase.thirdparty.com.google.common.collect.RangeSet;

/**
 * Converts a predicate on non-leading key parts to a regular expression over the row key's bytes,
 * for HBase's RowFilter. Every byte is escaped, so no literal can act as a metacharacter.
 */
final class RowKeyRegexBuilder {
  private static final int MAX_RANGES = 256;
  private static final int MAX_BOUND_BYTES = 128;

  private RowKeyRegexBuilder() {}

  /**
   * Returns a regular expression that matches the key of every row that satisfies {@code
   * predicate}, or empty if it would be no more selective than the key ranges.
   */
  static Optional<String> buildRegex(
      RowKeyLayout layout, DnfPredicate predicate, int enforcedPartCount) {
    List<String> alternatives = new ArrayList<>();
    int maxRangeCount = MAX_RANGES / Math.max(1, predicate.disjuncts().size());
    for (TupleDomain tupleDomain : predicate.disjuncts()) {
      StringBuilder pattern =
          new StringBuilder(buildWildcard(layout.getSaltLength() + layout.prefix().length()));
      int constrainedLength = 0;
      for (int i = 0; i < layout.parts().size(); i++) {
        RowKeyLayout.Part part = layout.parts().get(i);
        if (i >= enforcedPartCount
            && tupleDomain.constrainsField(part.field())
            && tupleDomain.getRanges(part.field()).asRanges().size() <= maxRangeCount) {
          Optional<String> lookahead =
              buildLookahead(KeyPartRanges.of(part, tupleDomain.getRanges(part.field())));
          if (lookahead.isPresent()) {
            constrainedLength = pattern.append(lookahead.get()).length();
          }
        }
        if (part.isSelfDelimiting()) {
          break; // No pattern can skip such a part.
        }
        pattern.append(buildPartPattern(part));
      }
      if (constrainedLength == 0) {
        return Optional.empty();
      }
      alternatives.add(pattern.substring(0, constrainedLength));
    }
    return alternatives.isEmpty()
        ? Optional.empty()
        : Optional.of("\\A(?:" + String.join("|", alternatives) + ")");
  }

  private static String buildPartPattern(RowKeyLayout.Part part) {
    String pattern =
        part.endsAtSeparator()
            ? ".*?" + escapeBytes(part.suffix().bytes())
            : buildWildcard(part.width() + part.suffix().length());
    if (!part.getNullSeparator().equals(part.suffix())) {
      pattern = escapeBytes(part.getNullSeparator().bytes()) + "|" + pattern;
    }
    if (part.isOmissible()) {
      pattern += "|.*+";
    }
    // The regex ignores character boundaries, so it must backtrack over each occurrence of such a
    // separator.
    return (part.boundaries() == null ? "(?>" : "(?:") + pattern + ")";
  }

  private static String buildWildcard(int byteCount) {
    return byteCount == 0 ? "" : ".{" + byteCount + "}";
  }

  private static Optional<String> buildLookahead(RangeSet<ImmutableBytes> suffixRanges) {
    List<String> alternatives = new ArrayList<>(List.of("(?!)"));
    for (Range<ImmutableBytes> range : suffixRanges.asRanges()) {
      ImmutableBytes lowerBound = range.lowerEndpoint();
      if (Math.max(lowerBound.length(), KeyRanges.getStopKey(range).length()) > MAX_BOUND_BYTES) {
        return Optional.empty();
      } else if (range.equals(KeyRanges.ofPrefix(lowerBound))) {
        alternatives.add(escapeBytes(lowerBound.bytes()));
      } else {
        alternatives.add(
            "(?="
                + buildAtLeastPattern(lowerBound.bytes(), 0)
                + ")"
                + (range.hasUpperBound()
                    ? "(?!" + buildAtLeastPattern(range.upperEndpoint().bytes(), 0) + ")"
                    : ""));
      }
    }
    return Optional.of("(?=" + String.join("|", alternatives) + ")");
  }

  private static String buildAtLeastPattern(byte[] bound, int offset) {
    if (offset == bound.length) {
      return "";
    }
    String equalBytePattern = escapeBytes(bound[offset]) + buildAtLeastPattern(bound, offset + 1);
    return bound[offset] == (byte) 0xFF
        ? equalBytePattern
        : "(?:[" + escapeBytes((byte) (bound[offset] + 1)) + "-\\xff]|" + equalBytePattern + ")";
  }

  private static String escapeBytes(byte... bytes) {
    return HexFormat.of().withPrefix("\\x").formatHex(bytes);
  }
}
