package io.cellcast.spark.catalog;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.FileContents;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;

/**
 * What the catalog stores for a table: everything that a read needs except the connection and the
 * table name.
 *
 * @param files the contents of the files and directories that the options reference
 */
record StoredMapping(
    StructType fields, ConnectorOptions options, FileContents files, Optional<String> comment) {
  /** The mapping of a table that has no stored one. */
  static final StoredMapping NONE =
      new StoredMapping(
          new StructType(), ConnectorOptions.of(Map.of()), FileContents.NONE, Optional.empty());
}
