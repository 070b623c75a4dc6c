package io.cellcast.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.hbase.thirdparty.com.google.common.base.Splitter;

/** Detects misspelled names by edit distance, and suggests valid ones. Letter case is ignored. */
public final class NameSuggester {
  /** Below this length, names that differ in one character are usually distinct names. */
  public static final int MIN_NAME_LENGTH = 4;

  private static final int MAX_DISTANCE = 3;
  private static final int CHARACTERS_PER_EDIT = 3;
  private static final Splitter SEGMENTS = Splitter.on('.');
  private static final Pattern DIGITS = Pattern.compile("\\d");
  private static final Pattern NON_DIGITS = Pattern.compile("\\D");

  private NameSuggester() {}

  /** A "Did you mean" hint with a leading space, or an empty string if no candidate is similar. */
  public static String suggestNearest(String name, Collection<String> candidates) {
    return candidates.stream()
        .filter(candidate -> getDistance(name, candidate) <= getDistanceLimit(name, candidate))
        .min(Comparator.comparingInt(candidate -> getDistance(name, candidate)))
        .map(nearest -> " Did you mean '" + nearest + "'?")
        .orElse("");
  }

  private static int getDistance(String name, String candidate) {
    // A codec option that lacks only its prefix ranks before any typo.
    return candidate.toLowerCase(Locale.ROOT).endsWith("." + name.toLowerCase(Locale.ROOT))
        ? 0
        : getEditDistance(name, candidate, MAX_DISTANCE);
  }

  /** Shared segments, such as a long prefix, do not make the rest of two names more similar. */
  private static int getDistanceLimit(String name, String candidate) {
    int length = Math.max(getUnsharedLength(name, candidate), getUnsharedLength(candidate, name));
    return length <= 1 ? 0 : Math.min(MAX_DISTANCE, Math.max(1, length / CHARACTERS_PER_EDIT));
  }

  private static int getUnsharedLength(String name, String other) {
    List<String> otherSegments = SEGMENTS.splitToList(other.toLowerCase(Locale.ROOT));
    return SEGMENTS
        .splitToStream(name.toLowerCase(Locale.ROOT))
        .filter(segment -> !otherSegments.contains(segment))
        .mapToInt(String::length)
        .sum();
  }

  /**
   * Whether the names are one edit apart, which is similar enough to reject one of them. Numbered
   * names, such as {@code addr}, {@code addr1} and {@code addr2}, are distinct.
   */
  public static boolean isTypo(String name, String other) {
    if (getEditDistance(name, other, 1) != 1
        || !removeAll(NON_DIGITS, name).equals(removeAll(NON_DIGITS, other))
        || removeAll(DIGITS, name).equalsIgnoreCase(removeAll(DIGITS, other))) {
      return false;
    }
    int length = Math.max(name.length(), other.length());
    boolean isTransposition =
        name.length() == other.length()
            && name.toLowerCase(Locale.ROOT).chars().sum()
                == other.toLowerCase(Locale.ROOT).chars().sum();
    return length >= (isTransposition ? MIN_NAME_LENGTH - 1 : MIN_NAME_LENGTH);
  }

  /**
   * The number of insertions, deletions, substitutions and adjacent transpositions between the
   * names, or {@code limit + 1} if that exceeds {@code limit}. The Commons Text that Spark ships
   * has no distance that counts transpositions.
   */
  private static int getEditDistance(String name, String other, int limit) {
    return getEditDistance(
        name.toLowerCase(Locale.ROOT), 0, other.toLowerCase(Locale.ROOT), 0, limit);
  }

  private static int getEditDistance(
      String left, int leftStart, String right, int rightStart, int limit) {
    int i = leftStart;
    int j = rightStart;
    while (i < left.length() && j < right.length() && left.charAt(i) == right.charAt(j)) {
      i++;
      j++;
    }
    if (i == left.length() || j == right.length()) {
      return Math.min(left.length() - i + right.length() - j, limit + 1);
    }
    if (limit == 0) {
      return 1;
    }
    int remaining = getEditDistance(left, i + 1, right, j + 1, limit - 1);
    remaining = Math.min(remaining, getEditDistance(left, i + 1, right, j, limit - 1));
    remaining = Math.min(remaining, getEditDistance(left, i, right, j + 1, limit - 1));
    if (left.regionMatches(i, right, j + 1, 1) && left.regionMatches(i + 1, right, j, 1)) {
      remaining = Math.min(remaining, getEditDistance(left, i + 2, right, j + 2, limit - 1));
    }
    return remaining + 1;
  }

  private static String removeAll(Pattern characters, String name) {
    return characters.matcher(name).replaceAll("");
  }
}
