package io.cellcast.spark.write;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.encode.EncodedRow;
import io.cellcast.hbase.ExceptionTranslator;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.hbase.RetryBackoff;
import io.cellcast.storage.BulkLoadService;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stages a DataFrame as HFiles, and bulk loads the files of the successful task attempts. */
final class BulkLoad implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BulkLoad.class);
  private static final String ACTION = "bulk load";

  private final BulkLoadService service = BulkLoadService.find();
  private final WritePlan plan;
  private final HBaseTableClient table;
  private final byte[][] regionStartKeys;
  private final byte[] probeFamily;
  private final StagingDirectory stagingDirectory;
  private final HFileDataWriter.Factory writerFactory;

  private record HFileBatchWrite(DataWriterFactory writerFactory, List<String> committedFiles)
      implements BatchWrite {
    @Override
    public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
      return writerFactory;
    }

    /**
     * Spark commits one attempt's files per partition. Those of other attempts are never loaded.
     */
    @Override
    public boolean useCommitCoordinator() {
      return false;
    }

    @Override
    public void commit(WriterCommitMessage[] messages) {
      for (WriterCommitMessage message : messages) {
        committedFiles.addAll(((HFileDataWriter.HFileCommitMessage) message).files());
      }
    }

    @Override
    public void abort(WriterCommitMessage[] messages) {}

    @Override
    public String toString() {
      return "HFiles to load";
    }
  }

  BulkLoad(WritePlan plan) {
    // No region server assigns timestamps to the cells of an HFile.
    this.plan = plan.withDefaultTimestamp(System.currentTimeMillis());
    table = plan.table();
    // This requires the same permission as the load, so a missing one fails before any task runs.
    TableDescriptor descriptor = table.getDescriptor(ACTION);
    probeFamily = descriptor.getColumnFamilies()[0].getName();
    regionStartKeys =
        table.listRegions().stream()
            .map(location -> location.getRegion().getStartKey())
            .toArray(byte[][]::new);
    table.connectionSpec().obtainTokens();
    stagingDirectory = StagingDirectory.create(table.connectionSpec(), plan.config());
    writerFactory =
        new HFileDataWriter.Factory(stagingDirectory, descriptor, regionStartKeys, plan);
  }

  /**
   * Runs the job that writes {@code input} as HFiles, and returns their paths. Changes nothing in
   * HBase.
   */
  List<String> stageFiles(Dataset<Row> input, SplitPlanner splitPlanner) {
    byte[][] taskStartKeys =
        splitPlanner
            .chooseTaskStartKeys(Stream.of(regionStartKeys).map(ImmutableBytes::of).toList())
            .stream()
            .map(ImmutableBytes::bytes)
            .toArray(byte[][]::new);
    List<String> files = new ArrayList<>();
    V1ToV2WriteAdapter.runWrite(
        RegionSort.encodeAndSort(input, plan, taskStartKeys),
        table,
        new HFileBatchWrite(writerFactory, files));
    return files;
  }

  void loadFiles(List<String> files) {
    if (files.isEmpty()) {
      return;
    }
    try {
      loadWithRetries(files);
    } catch (IOException e) {
      if (ExceptionTranslator.isAccessDenied(e)) {
        throw table.translateException(ACTION, e);
      }
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /**
   * Retries because the loader rejects a table until the new regions of a split or merge are open.
   */
  private void loadWithRetries(List<String> files) throws IOException {
    Configuration conf = table.connectionSpec().newConfiguration();
    RetryBackoff backoff = new RetryBackoff(conf);
    while (true) {
      try {
        service.load(conf, table.tableName(), files);
        return;
      } catch (IOException e) {
        if (!ExceptionTranslator.isCausedBy(e, TableNotFoundException.class) || !table.exists()) {
          throw e;
        }
        LOG.info("Waiting for the regions of {} to open", table.name());
        backoff.pauseOrThrow(e);
      }
    }
  }

  /**
   * Verifies that HBase can load from the staging directory, by loading a delete marker for a
   * nonexistent cell.
   */
  void verifyStagingAccess() {
    byte[] key = Bytes.toBytes("cellcast-" + UUID.randomUUID());
    KeyValue probeMarker = new KeyValue(key, probeFamily, key, 0, KeyValue.Type.Delete);
    try (HFileDataWriter writer = writerFactory.createWriter(0, 0)) {
      writer.addRow(new EncodedRow(key, probeMarker.getBuffer()));
      loadFiles(writer.commit().files());
    } catch (IOException e) {
      throw table.translateException(ACTION, e);
    }
  }

  @Override
  public void close() {
    stagingDirectory.close();
  }
}
