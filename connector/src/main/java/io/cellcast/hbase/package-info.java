/** Connections, table and admin clients, row iterators, mutation batching and retries. */
@NullMarked
package io.cellcast.hbase;

import org.jspecify.annotations.NullMarked;
