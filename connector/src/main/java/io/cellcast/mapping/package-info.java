/** Resolves the location, type and codec of each field of a table, without cluster access. */
@NullMarked
package io.cellcast.mapping;

import org.jspecify.annotations.NullMarked;
