/** Decodes rows of cells into Spark's column vectors. */
@NullMarked
package io.cellcast.decode;

import org.jspecify.annotations.NullMarked;
