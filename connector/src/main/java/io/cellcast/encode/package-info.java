/** Encodes Spark's rows as cells. */
@NullMarked
package io.cellcast.encode;

import org.jspecify.annotations.NullMarked;
