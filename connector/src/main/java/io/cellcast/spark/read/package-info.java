/** The read path: scan planning, input partitions and partition readers. */
@NullMarked
package io.cellcast.spark.read;

import org.jspecify.annotations.NullMarked;
