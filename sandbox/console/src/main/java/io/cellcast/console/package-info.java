/** Scripts of HBase shell and Spark SQL commands, run against a sandbox and a stock Spark. */
@NullMarked
package io.cellcast.console;

import org.jspecify.annotations.NullMarked;
