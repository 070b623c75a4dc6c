package io.cellcast.hfiles.snapshot;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.regionserver.ScannerContext;
import org.apache.hadoop.hbase.regionserver.Shipper;
import org.jspecify.annotations.Nullable;

/** Adapts HBase's {@link RegionScanner}, which supports every scan. */
final class RegionScannerAdapter implements RowScanner {
  /** Bounds a part of a row, for a scan that sets a batch size. */
  private static final long MAX_PART_BYTES = 1 << 20;

  private final ScannerContext context;
  private final RegionScanner scanner;
  private final boolean hasMobFamily;
  private boolean hasMoreRows = true;

  RegionScannerAdapter(RegionScanner scanner, boolean hasMobFamily) {
    ScannerContext.Builder limits = ScannerContext.newBuilder().setBatchLimit(scanner.getBatch());
    if (scanner.getBatch() > 0) {
      limits.setSizeLimit(
          ScannerContext.LimitScope.BETWEEN_CELLS, MAX_PART_BYTES, Long.MAX_VALUE, Long.MAX_VALUE);
    }
    context = limits.build();
    this.scanner = scanner;
    this.hasMobFamily = hasMobFamily;
  }

  @Override
  public Cell @Nullable [] next() throws IOException {
    if (!hasMoreRows) {
      return null;
    }
    if (hasMobFamily) {
      // Releases the previous row's MOB values.
      ((Shipper) scanner).shipped();
    }
    List<Cell> cells = new ArrayList<>();
    hasMoreRows = scanner.nextRaw(cells, context);
    return cells.toArray(new Cell[0]);
  }
}
