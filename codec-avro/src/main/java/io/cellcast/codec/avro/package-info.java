/**
 * The {@code avro} codec. Avro's library parses schemas; cells are decoded and encoded by readers
 * and encoders that are planned once per schema and type.
 */
@NullMarked
package io.cellcast.codec.avro;

import org.jspecify.annotations.NullMarked;
