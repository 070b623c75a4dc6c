/** The exceptions that callers can catch. */
@NullMarked
package io.cellcast.errors;

import org.jspecify.annotations.NullMarked;
