/** Calls into Spark whose signatures differ between Spark or Scala versions. */
@NullMarked
package io.cellcast.spark.compat;

import org.jspecify.annotations.NullMarked;
