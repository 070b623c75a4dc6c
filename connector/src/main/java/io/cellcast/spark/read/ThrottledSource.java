package io.cellcast.spark.read;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.hbase.RowIterator;
import io.cellcast.hbase.Throttle;
import io.cellcast.storage.OnlineTableSource;
import io.cellcast.storage.RowSource;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.jspecify.annotations.Nullable;

/** A task's view of a source under a rate limit. It is not serializable. */
record ThrottledSource(RowSource source, Throttle throttle) implements RowSource {
  // Requests start small, so that many short ranges do not each reserve a whole request.
  private static final int GROWTH_FACTOR = 4;

  @Override
  public RowIterator scan(Scan scan) throws IOException {
    return source instanceof OnlineTableSource
        ? new ScanIterator(scan)
        : new FileIterator(source.scan(scan));
  }

  @Override
  public Optional<RowIterator> getRows(List<ImmutableBytes> keys, Scan template) {
    return source instanceof OnlineTableSource
        ? Optional.of(new GetIterator(keys, template))
        : Optional.empty();
  }

  /** Sends one request at a time, so that nothing is prefetched and no scanner stays open. */
  private abstract class RequestIterator extends SteppedRowIterator {
    int requestedRowCount;
    int rowCount;
    private long byteCount;
    private long bytesPerRow;
    private final Throttle.Reservation reservation = throttle.newReservation();

    /**
     * Waits until up to {@code maxRowCount} further rows may be requested, and returns how many.
     */
    int acquireRows(long maxRowCount) {
      bytesPerRow = rowCount == 0 ? bytesPerRow : byteCount / rowCount;
      double rowCountAtMaxCost = Throttle.REQUEST_MICROS / throttle.computeCost(1, bytesPerRow);
      requestedRowCount =
          (int)
              Math.max(
                  1,
                  Math.min(
                      rowCountAtMaxCost,
                      (double) Math.min(maxRowCount, (long) GROWTH_FACTOR * requestedRowCount)));

      rowCount = 0;
      byteCount = 0;
      reservation.acquire(throttle.computeCost(requestedRowCount, requestedRowCount * bytesPerRow));
      return requestedRowCount;
    }

    /**
     * Corrects the cost of the current request, in which HBase has read {@code readRowCount} rows.
     */
    void correctCost(int readRowCount) {
      reservation.correctCost(throttle.computeCost(readRowCount, byteCount));
    }

    @Override
    protected boolean acceptRow(Cell[] row) {
      rowCount++;
      byteCount += RowIterator.getSerializedSize(row);
      // Rows can be far larger than those before them.
      if (byteCount / 2 > throttle.getMaxRequestBytes()) {
        correctCost(requestedRowCount);
        throttle.acquire(0);
      }
      return true;
    }
  }

  private final class ScanIterator extends RequestIterator {
    private final Scan scan;
    private long remainingRowCount;

    ScanIterator(Scan template) throws IOException {
      scan =
          new Scan(template)
              .setMaxResultSize(
                  Math.min(template.getMaxResultSize(), throttle.getMaxRequestBytes()));
      remainingRowCount = template.getLimit() > 0 ? template.getLimit() : Long.MAX_VALUE;
    }

    @Override
    protected @Nullable RowIterator openNextStep() throws IOException {
      if (requestedRowCount > 0) {
        // A scan of several column families reads one row ahead.
        correctCost(rowCount + (scan.numFamilies() == 1 ? 0 : 1));
      }
      remainingRowCount -= rowCount;
      return rowCount < requestedRowCount || remainingRowCount == 0
          ? null
          : source.scan(scan.setLimit(acquireRows(remainingRowCount)));
    }

    @Override
    protected boolean acceptRow(Cell[] row) {
      if (rowCount + 1 == requestedRowCount) {
        scan.withStartRow(CellUtil.cloneRow(row[0]), false);
      }
      return super.acceptRow(row);
    }
  }

  private final class GetIterator extends RequestIterator {
    private final Scan template;
    private List<ImmutableBytes> remainingKeys;

    GetIterator(List<ImmutableBytes> keys, Scan template) {
      remainingKeys = keys;
      this.template = template;
    }

    @Override
    protected @Nullable RowIterator openNextStep() {
      correctCost(requestedRowCount);
      remainingKeys = remainingKeys.subList(requestedRowCount, remainingKeys.size());
      return remainingKeys.isEmpty()
          ? null
          : source
              .getRows(remainingKeys.subList(0, acquireRows(remainingKeys.size())), template)
              .orElseThrow();
    }
  }

  private final class FileIterator implements RowIterator {
    private final RowIterator rows;

    FileIterator(RowIterator rows) {
      this.rows = rows;
    }

    @Override
    public Cell @Nullable [] next() throws IOException {
      Cell[] row = rows.next();
      if (row != null) {
        throttle.paceRow(RowIterator.getSerializedSize(row));
      }
      return row;
    }

    @Override
    public void close() throws IOException {
      rows.close();
    }
  }
}
