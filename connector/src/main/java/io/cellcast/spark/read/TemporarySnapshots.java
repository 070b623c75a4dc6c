package io.cellcast.spark.read;

import io.cellcast.config.SessionContext;
import io.cellcast.hbase.HBaseSnapshotAdmin;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.storage.ApplicationCleanup;
import io.cellcast.storage.SnapshotService;
import io.cellcast.storage.SnapshotSource;
import java.lang.ref.Cleaner;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hbase.thirdparty.com.google.common.cache.Cache;
import org.apache.hbase.thirdparty.com.google.common.cache.CacheBuilder;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.ThreadFactoryBuilder;

/**
 * Takes the snapshots of {@code temporarySnapshot}. Like Spark's shuffle files, each is deleted
 * when the garbage collector finds it unused, or when the application ends.
 */
public final class TemporarySnapshots {
  /** Bounds the life of a snapshot whose driver was killed. */
  public static final Duration TTL = Duration.ofDays(3);

  private static final Cleaner CLEANER =
      Cleaner.create(
          new ThreadFactoryBuilder()
              .setNameFormat("cellcast-snapshot-cleaner")
              .setDaemon(true)
              .build());

  /** Compares keys by identity. Each value maps an online table to its snapshot. */
  private static final Cache<Object, Map<ResolvedTable, ResolvedTable>> TABLES_BY_OWNER =
      CacheBuilder.newBuilder().weakKeys().weakValues().build();

  private TemporarySnapshots() {}

  /**
   * Returns {@code table} itself, unless it requests a temporary snapshot.
   *
   * @param owner calls with the same instance share a snapshot, which it keeps in use
   */
  public static ResolvedTable resolve(ResolvedTable table, Object owner, SessionContext session) {
    if (!table.readConfig().snapshotConfig().isTemporary()) {
      return table;
    }
    return TABLES_BY_OWNER
        .asMap()
        .computeIfAbsent(owner, TemporarySnapshots::createOwnedMap)
        .computeIfAbsent(table, unused -> takeSnapshot(table, session));
  }

  /** A strong cache value would outlive {@code owner} until the cache's next use. */
  private static Map<ResolvedTable, ResolvedTable> createOwnedMap(Object owner) {
    Map<ResolvedTable, ResolvedTable> tables = new ConcurrentHashMap<>();
    CLEANER.register(owner, tables::clear);
    return tables;
  }

  private static ResolvedTable takeSnapshot(ResolvedTable table, SessionContext session) {
    String name = "cellcast-temporary-" + UUID.randomUUID();
    HBaseSnapshotAdmin admin = new HBaseSnapshotAdmin(table.client());
    ApplicationCleanup cleanup =
        ApplicationCleanup.register(session, () -> admin.discardSnapshot(name));
    try {
      cleanup.runBeforeCleanup(() -> admin.createExpiringSnapshot(name, TTL));
      SnapshotSource snapshot = SnapshotSource.open(table.client(), name);
      ResolvedTable resolved = new ResolvedTable(table, snapshot);
      // Also verifies that the store files are readable.
      resolved.getSample();
      closeWhenUnreachable(snapshot.getRegions(), cleanup);
      return resolved;
    } catch (RuntimeException | Error e) {
      cleanup.close();
      throw e;
    }
  }

  /** Every plan, RDD and running job that can read a snapshot references one of its regions. */
  private static void closeWhenUnreachable(
      List<SnapshotService.Region> regions, ApplicationCleanup cleanup) {
    AtomicInteger reachableCount = new AtomicInteger(regions.size());
    for (SnapshotService.Region region : regions) {
      CLEANER.register(
          region,
          () -> {
            if (reachableCount.decrementAndGet() == 0) {
              cleanup.close();
            }
          });
    }
  }
}
