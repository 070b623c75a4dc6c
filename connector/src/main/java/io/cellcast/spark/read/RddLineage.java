package io.cellcast.spark.read;

import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.spark.compat.ScalaInterop;
import io.cellcast.storage.OnlineTableSource;
import io.cellcast.storage.RowSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hbase.thirdparty.com.google.common.cache.Cache;
import org.apache.hbase.thirdparty.com.google.common.cache.CacheBuilder;
import org.apache.spark.Dependency;
import org.apache.spark.Partition;
import org.apache.spark.rdd.ParallelCollectionPartition;
import org.apache.spark.rdd.ParallelCollectionRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.datasources.v2.DataSourceRDD;

/** Finds the connector's scans among the ancestors of an RDD. */
public final class RddLineage {
  /**
   * The RDDs of lookup joins, whose partitions do not show what they read. Each RDD references its
   * lookup, and a strong value would keep a temporary snapshot in use after the RDD is collected.
   */
  private static final Cache<RDD<?>, KeyLookup> LOOKUPS =
      CacheBuilder.newBuilder().weakKeys().weakValues().build();

  private RddLineage() {}

  public static void registerLookup(RDD<?> rdd, KeyLookup lookup) {
    LOOKUPS.put(rdd, lookup);
  }

  /** The online tables that computing or recomputing {@code root} would scan. */
  public static Set<HBaseTableClient> findScannedTables(RDD<?> root) {
    Set<HBaseTableClient> tables = new HashSet<>();
    Set<Integer> visitedIds = new HashSet<>();
    Deque<RDD<?>> pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      RDD<?> rdd = pending.pop();
      if (!visitedIds.add(rdd.id())) {
        continue;
      }
      for (Dependency<?> dependency : ScalaInterop.getList(rdd, "dependencies", Dependency.class)) {
        pending.push(dependency.rdd());
      }
      listSources(rdd)
          .filter(OnlineTableSource.class::isInstance)
          .forEach(source -> tables.add(((OnlineTableSource) source).table()));
    }
    return tables;
  }

  private static Stream<RowSource> listSources(RDD<?> rdd) {
    if (!(rdd instanceof DataSourceRDD || rdd instanceof ParallelCollectionRDD<?>)) {
      return Stream.ofNullable(LOOKUPS.getIfPresent(rdd)).flatMap(KeyLookup::listSources);
    }
    // All partitions of one scan read the same table.
    return Stream.of(rdd.partitions())
        .limit(1)
        .flatMap(RddLineage::getInputs)
        .filter(HBaseInputPartition.class::isInstance)
        .flatMap(partition -> ((HBaseInputPartition) partition).segments().stream())
        .flatMap(segment -> segment.reads().stream())
        .map(HBaseInputPartition.RangeRead::source);
  }

  /**
   * A V1 relation parallelizes its input partitions, and a V2 scan wraps them in RDD partitions.
   */
  private static Stream<?> getInputs(Partition partition) {
    if (partition instanceof ParallelCollectionPartition<?> slice) {
      var elements = slice.iterator();
      return elements.hasNext() ? Stream.ofNullable(elements.next()) : Stream.empty();
    }
    return ScalaInterop.getList(partition, "inputPartitions", Object.class).stream();
  }
}
