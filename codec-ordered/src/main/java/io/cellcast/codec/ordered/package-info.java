/** The {@code ordered} codec: HBase's OrderedBytes. */
@NullMarked
package io.cellcast.codec.ordered;

import org.jspecify.annotations.NullMarked;
