package io.cellcast.spark.read;

import io.cellcast.hbase.CurrentIterator;
import io.cellcast.hbase.RowIterator;
import java.io.IOException;
import org.apache.hadoop.hbase.Cell;
import org.jspecify.annotations.Nullable;

/** Concatenates limited reads, each of which is planned from the rows of those before it. */
abstract class SteppedRowIterator implements RowIterator {
  private final CurrentIterator<RowIterator> currentStep = new CurrentIterator<>();
  private boolean isFinished;

  /** Opens the next read, or returns null after the last. */
  protected abstract @Nullable RowIterator openNextStep() throws IOException;

  /** Is called for each row of the current step, and returns whether to emit it. */
  protected abstract boolean acceptRow(Cell[] row);

  @Override
  public final Cell @Nullable [] next() throws IOException {
    while (!isFinished) {
      RowIterator step = currentStep.get();
      Cell[] row = step == null ? null : step.next();
      if (row == null) {
        close();
        RowIterator nextStep = openNextStep();
        if (nextStep == null) {
          isFinished = true;
        } else {
          currentStep.set(nextStep);
        }
      } else if (acceptRow(row)) {
        return row;
      }
    }
    return null;
  }

  @Override
  public final long getRpcCount() {
    return currentStep.getRpcCount();
  }

  @Override
  public final void close() throws IOException {
    currentStep.close();
  }
}
