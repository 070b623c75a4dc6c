package io.cellcast.hbase;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a scan of an online table. After a failure or an unreliable response, a new scan
 * continues after the last returned row, or at the server's heartbeat cursor.
 */
public final class ResumingScanIterator implements RowIterator {
  private static final Result[] NO_RESULTS = {};

  private final HBaseTableClient table;
  private final ConnectionHandle handle;
  private final Configuration conf;

  /** The current attempt's scan. Each restart advances its start row and lowers its limit. */
  private final Scan scan;

  /**
   * With several families, a row is only known to be complete once the next row has been checked,
   * and a cursor is one family's position, which can be past unread rows of another.
   */
  private final boolean singleFamily;

  private ScanResponseQueue queue;
  private Result @Nullable [] response = NO_RESULTS;
  private int index;
  private @Nullable Cell lastReceivedCell;
  private @Nullable Cell lastReturnedCell;
  private long rowCount;

  /** The number of rows that the caller's limit still allows. */
  private long remainingRowCount;

  private long previousRpcCount;

  private final boolean stopsAfterProgress;
  private final @Nullable ResponsePacer pacer;
  private boolean isInterrupted;

  public ResumingScanIterator(HBaseTableClient table, Scan template) {
    this(table, template, false, null);
  }

  /**
   * @param stopsAfterProgress whether a retryable failure after the first result ends the
   *     iteration, so that the caller can resume inside a row: see {@link #isInterrupted}
   * @param pacer null to prefetch responses
   */
  ResumingScanIterator(
      HBaseTableClient table,
      Scan template,
      boolean stopsAfterProgress,
      @Nullable ResponsePacer pacer) {
    this.stopsAfterProgress = stopsAfterProgress;
    this.pacer = pacer;
    this.table = table;
    singleFamily = template.numFamilies() == 1;
    try {
      scan = new Scan(template).setScanMetricsEnabled(true).setNeedCursorResult(singleFamily);
    } catch (IOException e) {
      throw table.translateException("read", e);
    }
    remainingRowCount = scan.getLimit() > 0 ? scan.getLimit() : Long.MAX_VALUE;
    if (!singleFamily && remainingRowCount < Integer.MAX_VALUE) {
      // The last row within the limit also needs a successor to be validated against.
      scan.setLimit(scan.getLimit() + 1);
    }
    handle = ConnectionHandle.acquire(table.connectionSpec());
    try {
      conf = handle.getConnection().getConfiguration();
      queue = startScan();
    } catch (RuntimeException e) {
      handle.close();
      throw e;
    }
  }

  private ScanResponseQueue startScan() {
    if (pacer != null) {
      pacer.acquireRequest();
    }
    ScanResponseQueue opened =
        new ScanResponseQueue(
            Duration.ofMillis(
                conf.getInt(
                    HConstants.HBASE_CLIENT_SCANNER_TIMEOUT_PERIOD,
                    HConstants.DEFAULT_HBASE_CLIENT_SCANNER_TIMEOUT_PERIOD)),
            pacer == null,
            stopsAfterProgress && !singleFamily);
    // HBase retries on the same server. That keeps the scanner of a throttled scan, which waits as
    // long as the server says. The short pause ends the retries on a dead server in about a second.
    handle
        .getConnection()
        .getTableBuilder(table.tableName())
        .setRetryPause(1, TimeUnit.MILLISECONDS)
        .setStartLogErrorsCnt(Integer.MAX_VALUE)
        .build()
        .scan(scan, opened);
    return opened;
  }

  @Override
  public Cell @Nullable [] next() {
    if (remainingRowCount == 0) {
      return null;
    }
    try {
      return readRow();
    } catch (IOException e) {
      try {
        return restartAndReadRow(e);
      } catch (IOException finalFailure) {
        throw table.translateException("read", finalFailure);
      }
    }
  }

  private Cell @Nullable [] restartAndReadRow(IOException initialFailure) throws IOException {
    RetryBackoff backoff = new RetryBackoff(conf);
    for (IOException failure = initialFailure; ; ) {
      queue.close();
      if (!RetryBackoff.isRetryableRead(failure)) {
        throw failure;
      }
      if (stopsAfterProgress && lastReturnedCell != null) {
        isInterrupted = true;
        remainingRowCount = 0;
        return null;
      }
      if (advanceStartRow()) {
        backoff = new RetryBackoff(conf);
      } else {
        backoff.pauseOrThrow(failure);
      }
      previousRpcCount = getRpcCount();
      response = NO_RESULTS;
      index = 0;
      lastReceivedCell = null;
      queue = startScan();
      try {
        return readRow();
      } catch (IOException e) {
        failure = e;
      }
    }
  }

  /**
   * Removes from {@link #scan} what the current attempt has read. Returns false if it read none.
   */
  private boolean advanceStartRow() {
    if (lastReturnedCell != null) {
      scan.withStartRow(CellUtil.cloneRow(lastReturnedCell), false);
      if (scan.getLimit() > 0) {
        scan.setLimit((int) (scan.getLimit() - rowCount));
      }
      lastReturnedCell = null;
      rowCount = 0;
      return true;
    }
    byte[] cursorRow = queue.getCursorRow().orElse(null);
    if (cursorRow == null
        || !isInScanOrder(scan.getStartRow(), cursorRow)
        || !isInScanOrder(cursorRow, scan.getStopRow())) {
      return false;
    }
    scan.withStartRow(cursorRow, true);
    return true;
  }

  /** Whether {@code first} is strictly before {@code second}. An empty key is an open bound. */
  private boolean isInScanOrder(byte[] first, byte[] second) {
    int order = Bytes.compareTo(first, second);
    return first.length == 0 || second.length == 0 || (scan.isReversed() ? order > 0 : order < 0);
  }

  private Cell @Nullable [] readRow() throws IOException {
    fillResponse();
    if (response == null) {
      return null;
    }
    Result result = response[index++];
    Cell[] row = result.rawCells();
    if (!singleFamily) {
      fillResponse();
    }
    lastReturnedCell = row[0];
    if (!result.mayHaveMoreCellsInRow()) {
      rowCount++;
      remainingRowCount--;
    }
    return row;
  }

  /** Takes and validates the next response, if the current one is exhausted. */
  private void fillResponse() throws IOException {
    if (response == null || index < response.length) {
      return;
    }
    // The first request of an attempt is paced before the scan starts.
    if (pacer != null && lastReceivedCell != null) {
      pacer.acquireRequest();
    }
    Result[] next = queue.take();
    if (pacer != null) {
      pacer.recordResponse(next == null ? NO_RESULTS : next);
    }
    if (next != null) {
      ResponseValidator.checkScanResponse(next, lastReceivedCell, scan);
      Cell[] lastCells = next[next.length - 1].rawCells();
      lastReceivedCell = lastCells[lastCells.length - 1];
    }
    response = next;
    index = 0;
  }

  /** Whether the iteration ended before the scan's last cell. */
  boolean isInterrupted() {
    return isInterrupted;
  }

  @Override
  public long getRpcCount() {
    return previousRpcCount + queue.getRpcCount();
  }

  @Override
  public void close() {
    queue.close();
    handle.close();
  }
}
