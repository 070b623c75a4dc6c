package io.cellcast.hfiles;

import java.lang.reflect.Proxy;
import org.apache.hadoop.hbase.io.MetricsIOSource;
import org.apache.hadoop.hbase.io.MetricsIOWrapper;
import org.apache.hadoop.hbase.regionserver.MetricsHeapMemoryManagerSource;
import org.apache.hadoop.hbase.regionserver.MetricsRegionServerSource;
import org.apache.hadoop.hbase.regionserver.MetricsRegionServerSourceFactory;
import org.apache.hadoop.hbase.regionserver.MetricsRegionServerWrapper;
import org.apache.hadoop.hbase.regionserver.MetricsRegionSource;
import org.apache.hadoop.hbase.regionserver.MetricsRegionWrapper;
import org.apache.hadoop.hbase.regionserver.MetricsTableAggregateSource;
import org.apache.hadoop.hbase.regionserver.MetricsTableSource;
import org.apache.hadoop.hbase.regionserver.MetricsTableWrapperAggregate;
import org.apache.hadoop.hbase.regionserver.MetricsUserAggregateSource;
import org.apache.hadoop.hbase.regionserver.MetricsUserSource;

/**
 * Discards HBase's per-block I/O metrics. HBase's default factory uses package-private Hadoop
 * members, which a jar passed with {@code --jars} cannot access.
 */
public final class NoOpMetricsSourceFactory implements MetricsRegionServerSourceFactory {
  @Override
  public MetricsIOSource createIO(MetricsIOWrapper wrapper) {
    return (MetricsIOSource)
        Proxy.newProxyInstance(
            NoOpMetricsSourceFactory.class.getClassLoader(),
            new Class<?>[] {MetricsIOSource.class},
            (source, method, arguments) -> null);
  }

  @Override
  public MetricsRegionServerSource createServer(MetricsRegionServerWrapper wrapper) {
    throw createUnsupportedException();
  }

  @Override
  public MetricsRegionSource createRegion(MetricsRegionWrapper wrapper) {
    throw createUnsupportedException();
  }

  @Override
  public MetricsUserSource createUser(String user) {
    throw createUnsupportedException();
  }

  @Override
  public MetricsUserAggregateSource getUserAggregate() {
    throw createUnsupportedException();
  }

  @Override
  public MetricsTableSource createTable(String table, MetricsTableWrapperAggregate wrapper) {
    throw createUnsupportedException();
  }

  @Override
  public MetricsTableAggregateSource getTableAggregate() {
    throw createUnsupportedException();
  }

  @Override
  public MetricsHeapMemoryManagerSource getHeapMemoryManager() {
    throw createUnsupportedException();
  }

  private static UnsupportedOperationException createUnsupportedException() {
    return new UnsupportedOperationException(
        "Region server metrics are not supported. Remove the Cellcast jar from the HBase server's classpath; only Spark needs it.");
  }
}
