package io.cellcast.hbase;

import org.apache.hadoop.hbase.client.Result;

/** Applies a task's rate limit to the responses of its cell scans. Each cell counts as a row. */
public final class ResponsePacer {
  /** A server counts a cell's heap size, which exceeds its serialized size by about this. */
  private static final long CELL_OVERHEAD_BYTES = 48;

  private final Throttle throttle;
  private final Throttle.Reservation reservation;
  private long cellCount;
  private long byteCount;
  private double lastResponseCost;

  public ResponsePacer(Throttle throttle) {
    this.throttle = throttle;
    reservation = throttle.newReservation();
  }

  /** Returns the response size that costs one request's share of the limit, by the cells so far. */
  long getResponseBytes() {
    long cellBytes = cellCount == 0 ? 1 : byteCount / cellCount;
    double maxCellCount = Throttle.REQUEST_MICROS / throttle.computeCost(1, cellBytes);
    return (long)
        Math.max(
            1,
            Math.min(
                (double) throttle.getMaxRequestBytes(),
                maxCellCount * (cellBytes + CELL_OVERHEAD_BYTES)));
  }

  /** Waits until a request may be sent, which is expected to cost as much as the previous one. */
  void acquireRequest() {
    reservation.acquire(cellCount == 0 ? Throttle.REQUEST_MICROS : lastResponseCost);
  }

  /** Corrects the cost of the current request. One without cells counts as a row. */
  void recordResponse(Result[] response) {
    long responseCellCount = 0;
    long responseBytes = 0;
    for (Result result : response) {
      responseCellCount += result.rawCells().length;
      responseBytes += RowIterator.getSerializedSize(result.rawCells());
    }
    cellCount += responseCellCount;
    byteCount += responseBytes;
    lastResponseCost = throttle.computeCost(Math.max(1, responseCellCount), responseBytes);
    reservation.correctCost(lastResponseCost);
  }
}
