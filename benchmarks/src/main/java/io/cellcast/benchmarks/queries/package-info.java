/**
 * End-to-end query benchmarks against a real HBase, with the systems under test in separate JVMs.
 */
@NullMarked
package io.cellcast.benchmarks.queries;

import org.jspecify.annotations.NullMarked;
