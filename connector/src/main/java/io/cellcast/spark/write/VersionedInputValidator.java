package io.cellcast.spark.write;

import io.cellcast.config.ReadOptions;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.spark.compat.ScalaInterop;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.LeftExistence;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.View;

/** Rejects a copy of cell versions without their timestamps, where any version could be newest. */
final class VersionedInputValidator {
  private VersionedInputValidator() {}

  static void requireTimestamps(Dataset<Row> input) {
    if (Stream.of(input.columns()).noneMatch(FieldMapping.TIMESTAMP::equalsIgnoreCase)) {
      checkNode(input.queryExecution().analyzed());
    }
  }

  private static void checkNode(LogicalPlan node) {
    MappedRelation.findRead(node)
        .filter(read -> read.config().bounds().isVersioned())
        .ifPresent(
            read -> {
              throw new IllegalArgumentException(
                  ("The input reads table '%s' with versions=%s but has no column %s, so an"
                          + " older value could replace the newest. Declare and select %3$s BIGINT, or"
                          + " read without versions.")
                      .formatted(
                          read.table().name(),
                          read.config().explicitOptions().getRaw(ReadOptions.VERSIONS.name()),
                          FieldMapping.TIMESTAMP));
            });
    if (preservesVersions(node)) {
      ScalaInterop.getList(node, "children", LogicalPlan.class).stream()
          // A semi or anti join emits nothing of its right side.
          .limit(
              node instanceof Join join && LeftExistence.unapply(join.joinType()).isDefined()
                  ? 1
                  : Long.MAX_VALUE)
          .forEach(VersionedInputValidator::checkNode);
    }
  }

  /** An aggregate, or any use of the timestamp, may leave one row for each key. */
  private static boolean preservesVersions(LogicalPlan node) {
    boolean keepsRows =
        Stream.of(
                Project.class,
                Filter.class,
                Sort.class,
                RepartitionOperation.class,
                Union.class,
                GlobalLimit.class,
                LocalLimit.class,
                Sample.class,
                Join.class,
                SubqueryAlias.class,
                View.class)
            .anyMatch(type -> type.isInstance(node));
    return keepsRows
        && ScalaInterop.toJavaList(node.references(), Attribute.class).stream()
            .noneMatch(column -> column.name().equalsIgnoreCase(FieldMapping.TIMESTAMP));
  }
}
