/** Starts a real HBase, or a stock Spark, in a child JVM. Needs only the JDK. */
@NullMarked
package io.cellcast.sandbox;

import org.jspecify.annotations.NullMarked;
