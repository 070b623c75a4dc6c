package io.cellcast.pushdown;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.mapping.RowKeyLayout;
import io.cellcast.mapping.Salt;
import java.util.ArrayList;
import java.util.List;

/**
 * The bytes that can precede a key part in the selected row keys. They exclude the salt until
 * {@link #prependSalt}.
 *
 * @param prefixes the preceding parts, including all their separators
 * @param shortKeys complete keys that start with none of {@code prefixes}, because they omit
 *     trailing NULL parts and their separators. This part and all later ones are NULL in them.
 */
record KeyPrefixes(List<ImmutableBytes> prefixes, List<ImmutableBytes> shortKeys) {
  static KeyPrefixes createForFirstPart(RowKeyLayout layout) {
    return new KeyPrefixes(List.of(layout.prefix()), List.of());
  }

  /** Returns the prefixes of the next part, given that {@code part} has one of {@code values}. */
  KeyPrefixes appendPart(RowKeyLayout.Part part, List<ImmutableBytes> values) {
    List<ImmutableBytes> terminated = values.stream().flatMap(part::listTerminatedForms).toList();
    List<ImmutableBytes> finalValues = values.stream().filter(part::canEndKeyWith).toList();
    List<ImmutableBytes> nextShortKeys = new ArrayList<>(concatToPrefixes(finalValues));
    if (finalValues.contains(ImmutableBytes.EMPTY)) {
      nextShortKeys.addAll(shortKeys);
    }
    return new KeyPrefixes(concatToPrefixes(terminated), nextShortKeys);
  }

  /** Returns each prefix under every salt, and each complete key under its own. */
  KeyPrefixes prependSalt(Salt salt) {
    return new KeyPrefixes(
        prefixes.stream().flatMap(prefix -> salt.listPrefixes(prefix).stream()).toList(),
        shortKeys.stream().map(salt::prependTo).toList());
  }

  private List<ImmutableBytes> concatToPrefixes(List<ImmutableBytes> suffixes) {
    return prefixes.stream().flatMap(prefix -> suffixes.stream().map(prefix::concat)).toList();
  }
}
