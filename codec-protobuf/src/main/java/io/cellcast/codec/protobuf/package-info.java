/**
 * The {@code protobuf} codec. protobuf-java parses the descriptors. Cells are read and written by
 * plans that are built once per message and type.
 */
@NullMarked
package io.cellcast.codec.protobuf;

import org.jspecify.annotations.NullMarked;
