/** Support classes that let HBase's HFile readers and writers run in an unmodified Spark. */
@NullMarked
package io.cellcast.hfiles;

import org.jspecify.annotations.NullMarked;
