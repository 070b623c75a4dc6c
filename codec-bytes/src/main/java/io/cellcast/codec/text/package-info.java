/** The {@code text} codec: values as the HBase shell, ImportTsv and Hive store them. */
@NullMarked
package io.cellcast.codec.text;

import org.jspecify.annotations.NullMarked;
