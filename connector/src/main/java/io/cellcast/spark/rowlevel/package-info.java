/** DELETE, UPDATE and MERGE. */
@NullMarked
package io.cellcast.spark.rowlevel;

import org.jspecify.annotations.NullMarked;
