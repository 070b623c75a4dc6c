/** Rules for Spark's planner. */
@NullMarked
package io.cellcast.spark.extension;

import org.jspecify.annotations.NullMarked;
