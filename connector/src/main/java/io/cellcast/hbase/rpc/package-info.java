/** Hooks into the HBase client's internals, each with a fallback. */
@NullMarked
package io.cellcast.hbase.rpc;

import org.jspecify.annotations.NullMarked;
