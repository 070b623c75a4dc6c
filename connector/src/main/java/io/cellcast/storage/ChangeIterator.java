package io.cellcast.storage;

import io.cellcast.hbase.RowIterator;

/** Iterates over changed rows: the old cells of a deleted row, and the new cells of any other. */
public interface ChangeIterator extends RowIterator {
  /** How a row differs between two snapshots. */
  enum ChangeType {
    INSERT,
    UPDATE,
    DELETE
  }

  /** The type of the row that {@link #next} returned last. */
  ChangeType getChangeType();
}
