package io.cellcast.spark.changes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.execution.streaming.SerializedOffset;
import org.jspecify.annotations.Nullable;

/**
 * A stream's position. Checkpoints store it as JSON, so each release must read those of earlier
 * ones.
 *
 * @param sequence the number of snapshots that the stream took before this one
 * @param timestamp the driver's clock when it took the snapshot, in epoch milliseconds
 * @param changesSince in the first offset, the snapshot that the stream starts from; null for an
 *     empty table
 */
record SnapshotOffset(
    String snapshot, long sequence, long timestamp, @Nullable String changesSince) {
  private static final int VERSION = 1;
  private static final ObjectMapper MAPPER = new ObjectMapper();

  static SnapshotOffset parse(Offset offset) {
    JsonNode json;
    try {
      json = MAPPER.readTree(offset.json());
    } catch (IOException e) {
      throw createFormatException(offset, e);
    }
    if (json.path("version").asInt() > VERSION) {
      throw new IllegalStateException(
          "The checkpoint has an offset of version %s, and this release of Cellcast reads version %d. Use the release that wrote it, or a later one."
              .formatted(json.path("version"), VERSION));
    }
    if (json.path("version").asInt() != VERSION
        || !json.path("snapshot").isTextual()
        || !json.path("sequence").isIntegralNumber()
        || !json.path("timestamp").isIntegralNumber()) {
      throw createFormatException(offset, null);
    }
    return new SnapshotOffset(
        json.path("snapshot").asText(),
        json.path("sequence").asLong(),
        json.path("timestamp").asLong(),
        json.path("changesSince").textValue());
  }

  private static IllegalStateException createFormatException(
      Offset offset, @Nullable Exception cause) {
    return new IllegalStateException(
        "The checkpoint's offset %s is not that of an HBase stream. Set checkpointLocation to this query's directory, or to a new one."
            .formatted(offset.json()),
        cause);
  }

  SerializedOffset serialize() {
    ObjectNode json =
        MAPPER
            .createObjectNode()
            .put("version", VERSION)
            .put("snapshot", snapshot)
            .put("sequence", sequence)
            .put("timestamp", timestamp);
    return new SerializedOffset(
        (changesSince == null ? json : json.put("changesSince", changesSince)).toString());
  }
}
