/** Samples a table, and rejects mappings that would misread or corrupt it without an error. */
@NullMarked
package io.cellcast.sampling;

import org.jspecify.annotations.NullMarked;
