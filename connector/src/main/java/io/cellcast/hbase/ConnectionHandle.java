package io.cellcast.hbase;

import io.cellcast.hbase.rpc.PreallocatingSocketChannel;
import io.cellcast.hbase.security.UserAuthenticator;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.AsyncConnectionImpl;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.security.UserProvider;
import org.apache.hadoop.io.IOUtils;

/**
 * A counted reference to the JVM's cached connection for a cluster and user. The connection closes
 * {@code IDLE_TIMEOUT} after its last handle does.
 */
public final class ConnectionHandle implements AutoCloseable {
  private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(1);
  private static final Map<ConnectionSpec, CacheEntry> CONNECTION_CACHE = new HashMap<>();

  private static final class CacheEntry {
    final ConnectionSpec connectionSpec;
    final CompletableFuture<AsyncConnection> connection;
    final CompletableFuture<String> clusterId;
    int referenceCount;
    long idleSinceNanos;

    CacheEntry(ConnectionSpec connectionSpec) {
      this.connectionSpec = connectionSpec;
      Configuration conf = connectionSpec.newConfiguration();
      PreallocatingSocketChannel.installIn(conf);
      connection =
          ConnectionFactory.createAsyncConnection(
              conf, UserProvider.instantiate(conf).create(connectionSpec.user()));
      clusterId =
          connection.thenCompose(
              opened -> ((AsyncConnectionImpl) opened).getConnectionRegistry().getClusterId());
    }
  }

  private final CacheEntry entry;
  private final AtomicBoolean closed = new AtomicBoolean();

  private ConnectionHandle(CacheEntry entry) {
    this.entry = entry;
  }

  /** Connects as the spec's user, or fails within the metadata timeout, naming the address. */
  public static ConnectionHandle acquire(ConnectionSpec connectionSpec) {
    ConnectionHandle handle;
    synchronized (CONNECTION_CACHE) {
      CacheEntry entry = CONNECTION_CACHE.get(connectionSpec);
      if (entry == null || entry.clusterId.isCompletedExceptionally()) {
        entry = new CacheEntry(connectionSpec);
        CONNECTION_CACHE.put(connectionSpec, entry);
      }
      entry.referenceCount++;
      handle = new ConnectionHandle(entry);
    }
    try {
      String clusterId = InterruptibleFutures.awaitWithMetadataTimeout(handle.entry.clusterId);
      if (connectionSpec.isSecured()) {
        UserAuthenticator.requireCredentials(connectionSpec, clusterId);
      }
      return handle;
    } catch (IOException e) {
      handle.close();
      throw ExceptionTranslator.translateConnectFailure(connectionSpec, e);
    } catch (RuntimeException e) {
      handle.close();
      throw e;
    }
  }

  public AsyncConnection getConnection() {
    return entry.connection.join();
  }

  /** Acquires a connection for one {@code call}, and applies {@link #awaitWithMetadataTimeout}. */
  public static <T> T executeMetadataCall(
      ConnectionSpec connectionSpec, Function<AsyncConnection, Future<T>> call) throws IOException {
    try (ConnectionHandle handle = acquire(connectionSpec)) {
      return handle.awaitWithMetadataTimeout(call.apply(handle.getConnection()));
    }
  }

  /** Awaits a metadata call. On a timeout, probes the cluster to report the underlying failure. */
  public <T> T awaitWithMetadataTimeout(Future<T> future) throws IOException {
    try {
      return InterruptibleFutures.awaitWithMetadataTimeout(future);
    } catch (IOException e) {
      if (e.getCause() instanceof TimeoutException) {
        probeMetaTable();
      }
      throw e;
    }
  }

  /** Makes a single attempt: HBase's client reports failures only after minutes of retries. */
  private void probeMetaTable() throws IOException {
    InterruptibleFutures.await(
        getConnection()
            .getTableBuilder(TableName.META_TABLE_NAME)
            .setMaxAttempts(1)
            .setOperationTimeout(3, TimeUnit.SECONDS)
            .build()
            .exists(new Get(TableName.META_TABLE_NAME.getName())));
  }

  /** The cluster ID, which is the service name of its delegation tokens. */
  public String getClusterId() {
    return entry.clusterId.join();
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    synchronized (CONNECTION_CACHE) {
      entry.idleSinceNanos = System.nanoTime();
      if (--entry.referenceCount == 0) {
        CompletableFuture.delayedExecutor(
                IDLE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
            .execute(this::disconnectIfIdle);
      }
    }
  }

  private void disconnectIfIdle() {
    synchronized (CONNECTION_CACHE) {
      if (entry.referenceCount > 0
          || System.nanoTime() - entry.idleSinceNanos < IDLE_TIMEOUT.toNanos()) {
        return;
      }
      CONNECTION_CACHE.remove(entry.connectionSpec, entry);
    }
    var unused = entry.connection.thenAcceptAsync(IOUtils::closeStream);
  }
}
