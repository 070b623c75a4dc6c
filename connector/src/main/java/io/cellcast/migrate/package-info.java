/**
 * Translates the options of hbase-spark and SHC into native options. No other package interprets
 * them.
 */
@NullMarked
package io.cellcast.migrate;

import org.jspecify.annotations.NullMarked;
