/** The change feed: the rows that differ between two snapshots, in a batch or a stream. */
@NullMarked
package io.cellcast.spark.changes;

import org.jspecify.annotations.NullMarked;
