package io.cellcast.spark.changes;

import io.cellcast.config.SessionContext;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructType;

/**
 * Narrows a change feed to the key ranges and columns of a query. Spark evaluates every predicate
 * on the emitted rows: a filter on the cells of either snapshot would turn updates into inserts or
 * deletes.
 */
final class ChangeScanBuilder
    implements SupportsPushDownV2Filters, SupportsPushDownRequiredColumns {
  private final ChangeFeed feed;
  private final SessionContext session;
  private List<Predicate> mappedPredicates = List.of();
  private List<String> columnNames;

  ChangeScanBuilder(ChangeFeed feed, SessionContext session) {
    this.feed = feed;
    this.session = session;
    columnNames = List.of(ChangeFeed.getSchema(feed.table()).fieldNames());
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    mappedPredicates =
        Stream.of(predicates)
            .filter(
                predicate ->
                    Stream.of(predicate.references())
                        .noneMatch(
                            column -> column.fieldNames()[0].equals(ChangeFeed.CHANGE_TYPE.name())))
            .toList();
    return predicates;
  }

  @Override
  public Predicate[] pushedPredicates() {
    return new Predicate[0];
  }

  @Override
  public void pruneColumns(StructType requiredSchema) {
    columnNames = List.of(requiredSchema.fieldNames());
  }

  @Override
  public Scan build() {
    return new ChangeScan(feed, columnNames, mappedPredicates, session);
  }
}
