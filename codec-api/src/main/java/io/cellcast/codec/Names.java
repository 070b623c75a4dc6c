package io.cellcast.codec;

import java.util.List;

/** Matches the field names that users declare with those of a schema or a document. */
public final class Names {
  private Names() {}

  /**
   * Finds a name, preferring an exact match to a case-insensitive one.
   *
   * @param name the name to find
   * @param candidates the names to search
   * @return the index in {@code candidates}, or -1 if none matches
   * @throws IllegalArgumentException if several match case-insensitively and none exactly
   */
  public static int indexOf(String name, List<String> candidates) {
    int exactIndex = candidates.indexOf(name);
    if (exactIndex >= 0) {
      return exactIndex;
    }
    List<String> caseInsensitiveMatches =
        candidates.stream().filter(name::equalsIgnoreCase).toList();
    if (caseInsensitiveMatches.size() > 1) {
      throw new IllegalArgumentException(
          "'"
              + name
              + "' is ambiguous between "
              + caseInsensitiveMatches
              + ": use the letter case of one");
    }
    return caseInsensitiveMatches.isEmpty()
        ? -1
        : candidates.indexOf(caseInsensitiveMatches.get(0));
  }
}
