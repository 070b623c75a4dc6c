package io.cellcast.spark.catalog;

import io.cellcast.config.SessionContext;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.apache.hbase.thirdparty.com.google.common.cache.Cache;
import org.apache.hbase.thirdparty.com.google.common.cache.CacheBuilder;
import org.apache.spark.sql.SparkSession;

/**
 * A per-session cache whose entries expire after {@link #EXPIRY}. Spark loads a table from its
 * catalog for every query, and sampling it each time would cost more than a lookup by key.
 */
final class SessionCache<V> {
  private static final Duration EXPIRY = Duration.ofMinutes(1);
  private static final int MAX_ENTRIES_PER_SESSION = 256;

  private final Map<SparkSession, Cache<Object, V>> cachesBySession =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** Returns the cached value for {@code key}, or caches the result of {@code loader}. */
  V get(SessionContext context, Object key, Supplier<V> loader) {
    Cache<Object, V> cache =
        cachesBySession.computeIfAbsent(
            context.getSession(),
            session ->
                CacheBuilder.newBuilder()
                    .expireAfterWrite(EXPIRY)
                    .maximumSize(MAX_ENTRIES_PER_SESSION)
                    .build());
    return cache.asMap().computeIfAbsent(key, unused -> loader.get());
  }

  /** Removes all entries of the session. */
  void clear(SessionContext context) {
    cachesBySession.remove(context.getSession());
  }
}
