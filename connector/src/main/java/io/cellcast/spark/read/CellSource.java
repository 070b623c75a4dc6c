package io.cellcast.spark.read;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.hbase.CellScanIterator;
import io.cellcast.hbase.ResponsePacer;
import io.cellcast.hbase.RowIterator;
import io.cellcast.hbase.Throttle;
import io.cellcast.pushdown.CellFilter;
import io.cellcast.storage.OnlineTableSource;
import io.cellcast.storage.RowSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Scan;
import org.jspecify.annotations.Nullable;

/**
 * A task's view of a source in the cell layout. Each result is a bounded part of one row, and the
 * task's rate limit counts cells. It is not serializable.
 */
record CellSource(RowSource source, CellFilter filter, Throttle throttle) implements RowSource {
  /** A reader checks the size of its batch only between parts. */
  private static final int MAX_PART_CELL_COUNT = 256;

  /** For more keys, one scan that seeks is faster than a round trip for each. */
  private static final int MAX_SEPARATE_SCANS = 64;

  private static final long RESPONSE_BYTES_PER_LIMITED_CELL = 1024;

  @Override
  public RowIterator scan(Scan scan) throws IOException {
    // HBase's limit counts rows, so it only sizes the responses. The reader stops the scan.
    if (scan.getLimit() > 0) {
      scan.setMaxResultSize(
          Math.min(scan.getMaxResultSize(), scan.getLimit() * RESPONSE_BYTES_PER_LIMITED_CELL));
    }
    scan.setLimit(-1);
    return source instanceof OnlineTableSource online
        ? scanOnline(online, List.of(scan))
        : new PartIterator(source.scan(scan.setBatch(MAX_PART_CELL_COUNT)), throttle.isEnabled());
  }

  /** Scans each key, because a Get returns its whole row in one response. */
  @Override
  public Optional<RowIterator> getRows(List<ImmutableBytes> keys, Scan template) {
    // One scan of all keys would not count its seeks to missing ones against a rate limit.
    if (!(source instanceof OnlineTableSource online)
        || (keys.size() > MAX_SEPARATE_SCANS && !throttle.isEnabled())) {
      return Optional.empty();
    }
    List<Scan> scans = new ArrayList<>();
    try {
      for (ImmutableBytes key : keys) {
        scans.add(new Scan(template).withStartRow(key.bytes()).withStopRow(key.bytes(), true));
      }
    } catch (IOException e) {
      throw online.table().translateException("read", e);
    }
    return Optional.of(scanOnline(online, scans));
  }

  private RowIterator scanOnline(OnlineTableSource online, List<Scan> scans) {
    ResponsePacer pacer = throttle.isEnabled() ? new ResponsePacer(throttle) : null;
    return new PartIterator(new CellScanIterator(online.table(), scans, pacer), false);
  }

  private final class PartIterator implements RowIterator {
    private final RowIterator results;
    private final boolean pacesCells;
    private final boolean filtersColumns = filter.restrictsColumns();
    private Cell[] cells = {};
    private int position;

    PartIterator(RowIterator results, boolean pacesCells) {
      this.results = results;
      this.pacesCells = pacesCells;
    }

    @Override
    public Cell @Nullable [] next() throws IOException {
      while (position == cells.length) {
        Cell[] result = results.next();
        if (result == null) {
          return null;
        }
        if (pacesCells) {
          for (Cell cell : result) {
            throttle.paceRow(cell.getSerializedSize());
          }
        }
        cells =
            filtersColumns
                ? Stream.of(result).filter(filter::matchesColumn).toArray(Cell[]::new)
                : result;
        position = 0;
      }
      int start = position;
      position = Math.min(cells.length, start + MAX_PART_CELL_COUNT);
      return position - start == cells.length ? cells : Arrays.copyOfRange(cells, start, position);
    }

    @Override
    public long getRpcCount() {
      return results.getRpcCount();
    }

    @Override
    public void close() throws IOException {
      results.close();
    }
  }
}
