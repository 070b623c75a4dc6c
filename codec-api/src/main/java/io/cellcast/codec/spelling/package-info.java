/** Helpers for text formats: dates, timestamps, floating-point literals and UTF-8. */
@NullMarked
package io.cellcast.codec.spelling;

import org.jspecify.annotations.NullMarked;
