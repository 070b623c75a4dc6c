/** Helpers for binary record formats that have a schema, such as Avro and protobuf. */
@NullMarked
package io.cellcast.codec.schema;

import org.jspecify.annotations.NullMarked;
