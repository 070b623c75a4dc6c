package io.cellcast.hbase;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.hbase.rpc.RpcErrors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.MultiActionResultTooLarge;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.quotas.RpcThrottlingException;
import org.jspecify.annotations.Nullable;

/**
 * The rows of an online table that have given keys, in the keys' order, fetched by batches of gets.
 *
 * <p>A client cannot limit the bytes of a get, but a server truncates its response at {@code
 * hbase.server.scanner.max.result.size}. HBase's client would fetch the remainder at once, so its
 * retries are disabled. Of each batch, at most {@link #MAX_BUFFERED_BYTES} and one row are kept.
 */
public final class MultiGetRowIterator implements RowIterator {
  private static final int INITIAL_BATCH_SIZE = 8;
  private static final int MAX_BATCH_SIZE = 256;
  private static final long TARGET_BATCH_BYTES = 8 << 20;
  private static final long MAX_BUFFERED_BYTES = 2 * TARGET_BATCH_BYTES;

  private final HBaseTableClient table;
  private final List<ImmutableBytes> keys;
  private final Scan template;
  private final ConnectionHandle handle;
  private final Queue<Cell[]> buffer = new ArrayDeque<>();
  private int nextKeyIndex;
  private int batchSize = INITIAL_BATCH_SIZE;

  /** The largest batch to send: halved when a server rejects one, doubled when it accepts one. */
  private int batchLimit = MAX_BATCH_SIZE;

  /** The size of the largest recent row; 0 until a row is found. */
  private long estimatedRowBytes;

  private long rpcCount;

  /** Applies the columns, filter and versions of {@code template}, but not its row bounds. */
  public MultiGetRowIterator(HBaseTableClient table, List<ImmutableBytes> keys, Scan template) {
    this.table = table;
    this.keys = keys;
    this.template = template;
    handle = ConnectionHandle.acquire(table.connectionSpec());
  }

  private static Get createGet(ImmutableBytes key, Scan template) {
    Get get =
        new Get(key.bytes()).setFilter(template.getFilter()).setLoadColumnFamiliesOnDemand(false);
    get.getFamilyMap().putAll(template.getFamilyMap());
    try {
      return get.readVersions(template.getMaxVersions())
          .setTimeRange(template.getTimeRange().getMin(), template.getTimeRange().getMax());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Cell @Nullable [] next() {
    try {
      while (buffer.isEmpty() && nextKeyIndex < keys.size()) {
        fetchWithRetries();
      }
    } catch (IOException e) {
      throw table.translateException("read", e);
    }
    return buffer.poll();
  }

  /** Advances {@link #nextKeyIndex} by at least one key. */
  private void fetchWithRetries() throws IOException {
    RetryBackoff backoff = new RetryBackoff(handle.getConnection().getConfiguration());
    for (int startIndex = nextKeyIndex; nextKeyIndex == startIndex; ) {
      int keyCount = Math.min(batchSize, keys.size() - startIndex);
      try {
        fetchBatch(keys.subList(startIndex, startIndex + keyCount));
        batchLimit = Math.min(MAX_BATCH_SIZE, batchLimit * 2);
      } catch (IOException e) {
        if (!RetryBackoff.isRetryableRead(e)) {
          throw e;
        }
        // Before HBase 2.6.1, a batch above a request quota is rejected however long it waits.
        if (keyCount > 1
            && (ExceptionTranslator.isCausedBy(e, RpcThrottlingException.class)
                || ExceptionTranslator.isCausedBy(e, MultiActionResultTooLarge.class))) {
          batchLimit = keyCount / 2;
        } else if (nextKeyIndex == startIndex) {
          backoff.pauseOrThrow(e);
        }
      }
      long sizeByBytes =
          estimatedRowBytes == 0 ? 2L * batchSize : TARGET_BATCH_BYTES / estimatedRowBytes;
      batchSize = (int) Math.max(1, Math.min(batchLimit, sizeByBytes));
    }
  }

  /** Buffers the rows of {@code batch} in order, up to the first failure or a full buffer. */
  private void fetchBatch(List<ImmutableBytes> batch) throws IOException {
    AsyncTable<?> client =
        handle.getConnection().getTableBuilder(table.tableName()).setMaxAttempts(1).build();
    Duration timeout = Duration.ofMillis(client.getOperationTimeout(TimeUnit.MILLISECONDS));
    RpcErrors rpcErrors = new RpcErrors();
    List<CompletableFuture<Result>> results =
        client.get(batch.stream().map(key -> createGet(key, template)).toList());
    rpcCount++;
    // Waits for every server, so that no response overlaps the next batch.
    InterruptibleFutures.awaitWhileActive(
        CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new))
            .handle((ignored, failure) -> true),
        rpcErrors,
        timeout,
        this::getRpcCount);
    estimatedRowBytes -= estimatedRowBytes / 2;
    long bufferedBytes = 0;
    for (int index = 0; index < batch.size() && bufferedBytes < MAX_BUFFERED_BYTES; index++) {
      Result row = InterruptibleFutures.await(results.get(index));
      if (!row.isEmpty()) {
        ResponseValidator.checkGetResult(row.rawCells(), batch.get(index).bytes());
        long rowBytes = Result.getTotalSizeOfCells(row);
        estimatedRowBytes = Math.max(estimatedRowBytes, rowBytes);
        bufferedBytes += rowBytes;
        buffer.add(row.rawCells());
      }
      nextKeyIndex++;
    }
  }

  @Override
  public long getRpcCount() {
    return rpcCount;
  }

  @Override
  public void close() {
    handle.close();
  }
}
