/** An HBase table as Spark's {@code Table}. */
@NullMarked
package io.cellcast.spark;

import org.jspecify.annotations.NullMarked;
