package io.cellcast.sampling;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.mapping.FieldMapping;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Statistics of the sampled rows. They affect how a table is read, but never a query's result.
 *
 * @param totalBytes the size of the sampled cells in the mapped column families
 * @param fieldBytes the part of {@code totalBytes} that belongs to each field
 * @param fieldsWithDecodeErrors the fields that have a sampled cell that fails to decode
 * @param unverifiedFields the fields that may be stored as text and have no sampled value, which
 *     each task validates instead
 * @param keyRunCount the number of runs of consecutive keys that form {@code rowKeys}
 */
public record SampleStatistics(
    int rowCount,
    long totalBytes,
    long maxRowBytes,
    Map<String, Long> fieldBytes,
    Set<String> fieldsWithDecodeErrors,
    Set<String> unverifiedFields,
    boolean hasPhoenixMarker,
    List<ImmutableBytes> rowKeys,
    int keyRunCount) {
  /** One seek by a filter costs a region server about as much as sending this many bytes. */
  private static final int SEEK_COST_BYTES = 256;

  /**
   * Whether requesting only {@code fields} is cheaper than reading entire rows.
   *
   * @param requiresFilter whether the projection needs a filter, which seeks to each field and past
   *     the last
   */
  public boolean isProjectionCheaper(List<FieldMapping> fields, boolean requiresFilter) {
    long projectedBytes =
        fields.stream().mapToLong(field -> fieldBytes.getOrDefault(field.name(), 0L)).sum();
    long seekCount = requiresFilter ? rowCount * (fields.size() + 1L) : 0;
    return totalBytes - projectedBytes > Math.max(projectedBytes, seekCount * SEEK_COST_BYTES);
  }
}
