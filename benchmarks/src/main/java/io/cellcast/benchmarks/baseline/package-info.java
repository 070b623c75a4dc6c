/** Baseline encoders and decoders, which use each format's standard library and no connector. */
@NullMarked
package io.cellcast.benchmarks.baseline;

import org.jspecify.annotations.NullMarked;
