/** Writes and bulk loads HFiles. */
@NullMarked
package io.cellcast.hfiles.bulk;

import org.jspecify.annotations.NullMarked;
