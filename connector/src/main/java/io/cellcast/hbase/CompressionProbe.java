package io.cellcast.hbase;

import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Tests whether the HMaster can load a compression codec, also where its sanity checks are
 * disabled. The request creates nothing: its descriptor enables the checks, and has a TTL of 0,
 * which they reject after they have tested the codec.
 */
final class CompressionProbe {
  /** HBase's error for the TTL names the family. */
  private static final String FAMILY = "cellcast-compression-probe";

  private CompressionProbe() {}

  /** Throws if the HMaster lacks {@code compression}, which may be null. */
  static void requireSupported(HBaseTableClient table, @Nullable Algorithm compression) {
    if (compression == null || compression == Algorithm.NONE) {
      return;
    }
    Optional<IOException> failure = findEarlyFailure(table, compression);
    // A failure that also occurs without compression has another cause.
    if (failure.isPresent() && findEarlyFailure(table, Algorithm.NONE).isEmpty()) {
      throw new IllegalArgumentException(
          ("HBase at %s cannot load the codec of familyCompression=%s, so table '%s' was not"
                  + " created or altered. Install the codec on every server, or use GZ, which is"
                  + " built in.")
              .formatted(table.connectionSpec(), compression, table.name()),
          failure.get());
    }
  }

  /** Returns the HMaster's error, unless it is the one for the TTL. */
  private static Optional<IOException> findEarlyFailure(
      HBaseTableClient table, Algorithm compression) {
    TableDescriptor descriptor =
        TableDescriptorBuilder.newBuilder(table.tableName())
            .setValue("hbase.table.sanity.checks", "true")
            .setValue("hbase.master.check.compression", "true")
            .setColumnFamily(
                ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(FAMILY))
                    .setCompressionType(compression)
                    .setTimeToLive(0)
                    .build())
            .build();
    try {
      ConnectionHandle.executeMetadataCall(
          table.connectionSpec(), connection -> connection.getAdmin().createTable(descriptor));
    } catch (IOException e) {
      return Optional.of(e)
          .filter(failure -> !ExceptionTranslator.getRootMessage(failure).contains(FAMILY));
    }
    throw new IllegalStateException(
        "HBase accepted the invalid column family %s in table '%s'. Drop that table."
            .formatted(FAMILY, table.name()));
  }
}
