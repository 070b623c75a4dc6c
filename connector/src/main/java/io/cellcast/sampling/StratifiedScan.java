package io.cellcast.sampling;

import io.cellcast.hbase.RowIterator;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hbase.thirdparty.com.google.common.base.Throwables;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.ThreadFactoryBuilder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Streams an equal share of rows from each stratum to one consumer. The strata are opened in
 * parallel and consumed in order, so the sample is deterministic. A further pass gives the unused
 * share of small strata to the others.
 */
final class StratifiedScan {
  /** The sample ends with the row that reaches this size. */
  static final long MAX_BYTES = 32 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(StratifiedScan.class);
  private static final int INITIAL_OPEN_SCANS = 4;
  private static final int MAX_OPEN_SCANS = 8;
  private static final long MAX_PREFETCH_BYTES = 8 << 20;
  private static final long OPTIONAL_STRATUM_TIMEOUT_SECONDS = 5;

  private record Pass(
      Stratum stratum, int maxRowCount, CompletableFuture<Optional<Cell[]>> firstCells) {}

  private final List<Stratum> strata;
  private final int maxRowCount;
  private final boolean skipsUnavailableStrata;
  private final Consumer<Cell[]> cellConsumer;
  private final Deque<Pass> openPasses = new ArrayDeque<>();
  private int rowCount;
  private long byteCount;
  private long maxPartBytes;
  private boolean isAborted;

  /**
   * With {@code skipsUnavailableStrata}, a sample that has a row ends at a stratum that fails or
   * times out.
   */
  StratifiedScan(
      List<Stratum> strata,
      int maxRowCount,
      boolean skipsUnavailableStrata,
      Consumer<Cell[]> cellConsumer) {
    this.strata = new ArrayList<>(strata);
    this.maxRowCount = maxRowCount;
    this.skipsUnavailableStrata = skipsUnavailableStrata;
    this.cellConsumer = cellConsumer;
  }

  void run() {
    // Not a shared pool: new threads inherit the caller's Hadoop user and context class loader.
    ExecutorService threadPool =
        Executors.newCachedThreadPool(
            new ThreadFactoryBuilder()
                .setDaemon(true)
                .setNameFormat("cellcast-sampler-%d")
                .build());
    Executor executor = strata.size() > 1 ? threadPool : Runnable::run;
    try {
      while (!strata.isEmpty() && !isComplete()) {
        readEachStratum(executor);
      }
    } finally {
      threadPool.shutdownNow();
      for (Pass pass : openPasses) {
        var unused = pass.firstCells().whenComplete((cells, failure) -> pass.stratum().closeScan());
      }
    }
  }

  private boolean isComplete() {
    return isAborted || rowCount >= maxRowCount || byteCount >= MAX_BYTES;
  }

  private void readEachStratum(Executor executor) {
    List<Stratum> activeStrata = List.copyOf(strata);
    long rowBudget = (long) maxRowCount - rowCount;
    int passCount = (int) Math.min(activeStrata.size(), rowBudget);
    long byteShare = Math.max(1, (MAX_BYTES - byteCount) / passCount);
    for (int index = 0; !isComplete() && (index < passCount || !openPasses.isEmpty()); ) {
      if (index < passCount && openPasses.size() < getOpenScanLimit()) {
        Stratum stratum = activeStrata.get(index);
        int rowShare = (int) (rowBudget * (index + 1) / passCount - rowBudget * index / passCount);
        stratum.startPass(rowShare, byteShare);
        openPasses.add(
            new Pass(
                stratum,
                rowShare,
                CompletableFuture.supplyAsync(
                    () -> Optional.ofNullable(stratum.readCells()), executor)));
        index++;
      } else {
        consumeFirstPass();
      }
    }
  }

  /** Each open scan buffers a few responses, so large cells lower the parallelism. */
  private long getOpenScanLimit() {
    return maxPartBytes == 0
        ? INITIAL_OPEN_SCANS
        : Math.max(1, Math.min(MAX_OPEN_SCANS, MAX_PREFETCH_BYTES / maxPartBytes));
  }

  private void consumeFirstPass() {
    Pass pass = openPasses.getFirst();
    for (Cell[] cells = awaitFirstCells(pass).orElse(null);
        cells != null;
        cells = pass.stratum().readCells()) {
      long partBytes = RowIterator.getSerializedSize(cells);
      byteCount += partBytes;
      maxPartBytes = Math.max(maxPartBytes, partBytes);
      cellConsumer.accept(cells);
    }
    if (!isAborted) {
      rowCount += pass.maxRowCount() - pass.stratum().getRemainingRowCount();
      openPasses.removeFirst().stratum().closeScan();
      if (pass.stratum().isExhausted()) {
        strata.remove(pass.stratum());
      }
    }
  }

  private Optional<Cell[]> awaitFirstCells(Pass pass) {
    boolean isOptional = skipsUnavailableStrata && rowCount > 0;
    try {
      return isOptional
          ? pass.firstCells().get(OPTIONAL_STRATUM_TIMEOUT_SECONDS, TimeUnit.SECONDS)
          : pass.firstCells().get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UncheckedIOException(new InterruptedIOException("Interrupted while sampling rows"));
    } catch (ExecutionException | TimeoutException e) {
      if (!isOptional) {
        Throwables.throwIfUnchecked(e.getCause() != null ? e.getCause() : e);
        throw new IllegalStateException(e);
      }
      LOG.warn(
          "The sample ends after {} rows, because a region is unavailable: {}",
          rowCount,
          e.toString());
      isAborted = true;
      return Optional.empty();
    }
  }
}
