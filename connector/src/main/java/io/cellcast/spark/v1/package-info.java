/** Adapters to Spark's V1 interfaces, through which Spark 3.5's session catalog loads a source. */
@NullMarked
package io.cellcast.spark.v1;

import org.jspecify.annotations.NullMarked;
