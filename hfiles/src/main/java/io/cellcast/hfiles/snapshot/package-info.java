/** Reads a snapshot's HFiles in place, without restoring it. */
@NullMarked
package io.cellcast.hfiles.snapshot;

import org.jspecify.annotations.NullMarked;
