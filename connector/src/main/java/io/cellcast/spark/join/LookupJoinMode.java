package io.cellcast.spark.join;

/** What a lookup join emits. The probe side is the input whose rows name the keys. */
enum LookupJoinMode {
  /** Each matching pair. */
  INNER,
  /** Each matching pair, and each probe row without a match. */
  OUTER,
  /** Each probe row that has a match. */
  SEMI,
  /** Each probe row that has no match. */
  ANTI,
  /** Each probe row, with a flag for whether it has a match. */
  EXISTENCE,
  /** Each table row that has a match, as in {@code WHERE key IN (SELECT ...)}. */
  TABLE_SEMI
}
