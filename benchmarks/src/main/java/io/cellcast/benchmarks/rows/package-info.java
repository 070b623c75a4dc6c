/**
 * JMH benchmarks that convert Results to rows and rows to cells, in Cellcast and in the baselines.
 */
@NullMarked
package io.cellcast.benchmarks.rows;

import org.jspecify.annotations.NullMarked;
