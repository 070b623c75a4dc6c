/** Byte strings as HBase orders them: escapes, key ranges and the KeyValue layout. */
@NullMarked
package io.cellcast.bytes;

import org.jspecify.annotations.NullMarked;
