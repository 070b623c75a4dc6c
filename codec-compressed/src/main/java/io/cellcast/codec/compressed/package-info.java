/** The {@code compressed} codec: the compressed output of another codec. */
@NullMarked
package io.cellcast.codec.compressed;

import org.jspecify.annotations.NullMarked;
