/** The dataset and utilities that all benchmarks share. */
@NullMarked
package io.cellcast.benchmarks;

import org.jspecify.annotations.NullMarked;
