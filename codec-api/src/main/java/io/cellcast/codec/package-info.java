/** The codec SPI. The entry point is {@link io.cellcast.codec.CodecProvider}. */
@NullMarked
package io.cellcast.codec;

import org.jspecify.annotations.NullMarked;
