/** Tables that SQL references by name, in {@code HBaseCatalog} or in Spark's session catalog. */
@NullMarked
package io.cellcast.spark.catalog;

import org.jspecify.annotations.NullMarked;
