/**
 * Translates Spark's predicates, sort orders and projections to key ranges and built-in HBase
 * filters.
 */
@NullMarked
package io.cellcast.pushdown;

import org.jspecify.annotations.NullMarked;
