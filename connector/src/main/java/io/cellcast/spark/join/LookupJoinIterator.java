package io.cellcast.spark.join;

import static io.cellcast.spark.compat.CatalystExpressions.compilePredicate;
import static io.cellcast.spark.compat.CatalystExpressions.compileProjection;

import io.cellcast.spark.read.ColumnarRowIterator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.hbase.thirdparty.com.google.common.collect.AbstractIterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * Joins one partition, a batch of probe rows at a time. The table's rows stream past each batch,
 * and Spark's own expressions decide every match, so a lookup may return more rows than match.
 */
final class LookupJoinIterator extends AbstractIterator<InternalRow> {
  private static final InternalRow EXISTS = new GenericInternalRow(new Object[] {true});
  private static final InternalRow DOES_NOT_EXIST = new GenericInternalRow(new Object[] {false});

  private final LookupJoinPlan plan;
  private final LookupJoinMetrics metrics;
  private final scala.collection.Iterator<InternalRow> probeRows;

  private final UnsafeProjection probeKeys;
  private final BasePredicate tableFilter;
  private final UnsafeProjection tableProjection;
  private final UnsafeProjection tableKeys;
  private final @Nullable BasePredicate residualCondition;
  private final UnsafeProjection output;
  private final InternalRow nullTableRow;
  private final JoinedRow joinedRow = new JoinedRow();

  /** The row that was read to find the end of the last batch. */
  private @Nullable UnsafeRow nextProbeRow;

  private ProbeBatch batch = new ProbeBatch();
  private Iterator<InternalRow> scanRows = Collections.emptyIterator();
  private InternalRow tableRow;
  private ProbeBatch.@Nullable Entry candidate;
  private int finishedRowCount;

  LookupJoinIterator(
      LookupJoinPlan plan,
      LookupJoinMetrics metrics,
      scala.collection.Iterator<InternalRow> probeRows,
      int partitionIndex) {
    this.plan = plan;
    this.metrics = metrics;
    this.probeRows = probeRows;

    probeKeys = compileProjection(plan.probeKeys(), partitionIndex);
    tableFilter = compilePredicate(plan.tableFilter(), partitionIndex);
    tableProjection = compileProjection(plan.tableProjection(), partitionIndex);
    tableKeys = compileProjection(plan.tableKeys(), partitionIndex);
    Expression residual = plan.residualCondition();
    residualCondition = residual == null ? null : compilePredicate(residual, partitionIndex);
    output = compileProjection(plan.output(), partitionIndex);
    nullTableRow = new GenericInternalRow(plan.tableProjection().size());
    tableRow = nullTableRow;
  }

  @Override
  protected @Nullable InternalRow computeNext() {
    while (true) {
      InternalRow result = null;
      if (candidate != null) {
        result = matchCandidate(candidate);
      } else if (scanRows.hasNext()) {
        findCandidates(scanRows.next());
      } else if (finishedRowCount < batch.size()) {
        result = finishProbeRow(finishedRowCount++);
      } else if (!startBatch()) {
        return endOfData();
      }
      if (result != null) {
        metrics.outputRows().add(1);
        return output.apply(result);
      }
    }
  }

  private void findCandidates(InternalRow scanRow) {
    metrics.rowsFound().add(1);
    if (tableFilter.eval(scanRow)) {
      tableRow = tableProjection.apply(scanRow);
      candidate = batch.find(tableKeys.apply(tableRow));
    }
  }

  private @Nullable InternalRow matchCandidate(ProbeBatch.Entry entry) {
    candidate = entry.next();
    joinedRow.apply(entry.row(), tableRow);
    if (residualCondition != null && !residualCondition.eval(joinedRow)) {
      return null;
    }
    batch.setMatched(entry.index());
    return switch (plan.mode()) {
      case INNER, OUTER -> joinedRow;
      case SEMI, ANTI, EXISTENCE -> null;
      case TABLE_SEMI -> {
        candidate = null;
        yield joinedRow;
      }
    };
  }

  /** What a probe row adds to the result once all of its matches are known. */
  private @Nullable InternalRow finishProbeRow(int index) {
    boolean isMatched = batch.isMatched(index);
    InternalRow suffix =
        switch (plan.mode()) {
          case OUTER, ANTI -> isMatched ? null : nullTableRow;
          case SEMI -> isMatched ? nullTableRow : null;
          case EXISTENCE -> isMatched ? EXISTS : DOES_NOT_EXIST;
          case INNER, TABLE_SEMI -> null;
        };
    return suffix == null ? null : joinedRow.apply(batch.getRow(index), suffix);
  }

  private boolean startBatch() {
    batch = new ProbeBatch();
    finishedRowCount = 0;
    boolean skipsDuplicates = plan.mode() == LookupJoinMode.TABLE_SEMI && residualCondition == null;
    List<List<Object>> keys = new ArrayList<>();
    while (nextProbeRow != null || probeRows.hasNext()) {
      UnsafeRow row = nextProbeRow != null ? nextProbeRow : (UnsafeRow) probeRows.next();
      nextProbeRow = null;
      UnsafeRow key = probeKeys.apply(row);
      boolean continuesGroup = plan.groupsKeys() && batch.find(key) != null;
      if ((batch.isFull() || keys.size() >= plan.lookup().getMaxKeyCount()) && !continuesGroup) {
        nextProbeRow = row;
        break;
      }
      if (!(continuesGroup && skipsDuplicates) && batch.add(row, key)) {
        addLookupKey(batch.getRow(batch.size() - 1), keys);
      }
    }
    metrics.keysRequested().add(keys.size());
    scanRows =
        keys.isEmpty()
            ? Collections.emptyIterator()
            : new ColumnarRowIterator(plan.lookup().open(keys), metrics::addScanMetrics);
    return batch.size() > 0;
  }

  /** A value that the key field's type cannot hold evaluates to null, and matches no row. */
  private void addLookupKey(UnsafeRow probeRow, List<List<Object>> keys) {
    List<Object> key = new ArrayList<>(plan.lookupValues().size());
    for (Expression lookupValue : plan.lookupValues()) {
      Object value = lookupValue.eval(probeRow);
      if (value == null) {
        return;
      }
      key.add(InternalRow.copyValue(value));
    }
    keys.add(key);
  }
}
