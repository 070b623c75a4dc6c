/**
 * Online tables and snapshots as sources of rows, and the interfaces for HFile access, which
 * requires HBase's server classes.
 */
@NullMarked
package io.cellcast.storage;

import org.jspecify.annotations.NullMarked;
