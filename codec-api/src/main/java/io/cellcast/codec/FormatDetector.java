package io.cellcast.codec;

import java.util.List;
import java.util.Optional;

/**
 * Recognizes cells in one codec's format, so that the connector can propose that codec for a field.
 * It need not parse the cells completely: the connector also decodes them before it uses a match. A
 * detector must be thread-safe.
 */
@FunctionalInterface
public interface FormatDetector {
  /** How unlikely it is that cells of another format match. The highest is proposed first. */
  enum Confidence {
    /** Almost any bytes of the same length match, as for binary numbers. */
    LOW,
    /** The bytes are in a restricted alphabet, as in text. */
    MEDIUM,
    /** The bytes have a signature or a grammar, as in gzip or JSON. */
    HIGH
  }

  /**
   * The result of a successful detection.
   *
   * @param type the binding's declared type or, if it has none, the type inferred from the cells
   * @param confidence how this match ranks among those of other codecs
   * @param evidence a noun phrase that completes "the bytes look like", such as "a gzip stream".
   *     For an inferred type it is logged and stored, so it must not quote a cell.
   */
  record Match(Type type, Confidence confidence, String evidence) {}

  /**
   * Tests whether cells are in this format. An exception counts as no match.
   *
   * @param binding the field and its options. It may have no declared type.
   * @param cells one or more non-empty cells of the field, which must not be modified
   * @return the match; empty if the cells are in another format, or if no type is declared and the
   *     detector infers none
   */
  Optional<Match> detect(Binding binding, List<byte[]> cells);
}
