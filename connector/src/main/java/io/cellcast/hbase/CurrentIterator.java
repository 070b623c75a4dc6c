package io.cellcast.hbase;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Holds the open iterator of a sequence of reads, and sums the RPC counts of all of them. */
public final class CurrentIterator<T extends RowIterator> implements Closeable {
  private @Nullable T iterator;
  private long closedRpcCount;

  /** Returns null if no iterator is open. */
  public @Nullable T get() {
    return iterator;
  }

  /** Takes ownership of {@code opened} and returns it. The previous iterator must be closed. */
  public T set(T opened) {
    iterator = opened;
    return opened;
  }

  public long getRpcCount() {
    return closedRpcCount + (iterator == null ? 0 : iterator.getRpcCount());
  }

  /** Closes the open iterator, if any. Another one may be set afterwards. */
  @Override
  public void close() throws IOException {
    closedRpcCount = getRpcCount();
    T closing = iterator;
    iterator = null;
    if (closing != null) {
      closing.close();
    }
  }
}
