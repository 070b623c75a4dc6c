/** The write path: save modes, mutations, bulk loads, overwrites and streams. */
@NullMarked
package io.cellcast.spark.write;

import org.jspecify.annotations.NullMarked;
