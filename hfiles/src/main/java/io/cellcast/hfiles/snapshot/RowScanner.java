package io.cellcast.hfiles.snapshot;

import java.io.IOException;
import org.apache.hadoop.hbase.Cell;
import org.jspecify.annotations.Nullable;

/** Iterates over the rows of an open snapshot region. */
interface RowScanner {
  /** Returns the next row's visible cells, possibly an empty array, or null after the last row. */
  Cell @Nullable [] next() throws IOException;
}
