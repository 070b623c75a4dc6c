/** The {@code bytes} codec: values as HBase's {@code Bytes.toBytes} writes them. */
@NullMarked
package io.cellcast.codec.bytes;

import org.jspecify.annotations.NullMarked;
