package io.cellcast.storage;

import io.cellcast.bytes.ImmutableBytes;
import java.io.Serializable;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;

/**
 * A range of a table's row keys, such as a region.
 *
 * @param sizeInBytes the estimated size of the families that are read
 * @param host the preferred location; empty for none
 */
public record RegionRange(
    Range<ImmutableBytes> keyRange, long sizeInBytes, String host, RowSource source)
    implements Serializable {}
