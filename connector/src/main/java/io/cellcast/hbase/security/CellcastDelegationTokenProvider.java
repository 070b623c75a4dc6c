package io.cellcast.hbase.security;

import static java.util.stream.Collectors.toMap;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.hbase.ConnectionSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.apache.spark.SparkConf;
import org.apache.spark.security.HadoopDelegationTokenProvider;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Provides Spark, on YARN and Kubernetes, with a token for the configured cluster and for each
 * catalog's. Spark's own provider covers only the former, and never schedules a renewal.
 */
public final class CellcastDelegationTokenProvider implements HadoopDelegationTokenProvider {
  private static final Logger LOG = LoggerFactory.getLogger(CellcastDelegationTokenProvider.class);
  private static final String CATALOG_PREFIX = "spark.sql.catalog.";
  private static final String CATALOG_CLASS_NAME = "io.cellcast.HBaseCatalog";
  private static final Duration RETRY_INTERVAL = Duration.ofMinutes(10);

  @Override
  public String serviceName() {
    return "cellcast";
  }

  @Override
  public boolean delegationTokensRequired(SparkConf sparkConf, Configuration hadoopConf) {
    return !listSecuredClusters(sparkConf, hadoopConf).isEmpty();
  }

  /** Returns the time before which Spark must call again. */
  @Override
  public scala.Option<Object> obtainDelegationTokens(
      Configuration hadoopConf, SparkConf sparkConf, Credentials credentials) {
    long renewalTimeMillis = Long.MAX_VALUE;
    for (ConnectionSpec connectionSpec : listSecuredClusters(sparkConf, hadoopConf)) {
      try {
        Token<?> token = DelegationTokenCache.getHBaseToken(connectionSpec);
        credentials.addToken(token.getService(), token);
        renewalTimeMillis =
            Math.min(
                renewalTimeMillis,
                DelegationTokenCache.decodeIdentifier(token).getExpirationDate());
      } catch (RuntimeException e) {
        // Throwing would discard the application's other tokens, and this cluster may be unused.
        LOG.warn("Cannot obtain a delegation token for HBase at {}", connectionSpec, e);
        renewalTimeMillis =
            Math.min(renewalTimeMillis, System.currentTimeMillis() + RETRY_INTERVAL.toMillis());
      }
    }
    return scala.Option.apply(renewalTimeMillis);
  }

  private static List<ConnectionSpec> listSecuredClusters(
      SparkConf sparkConf, Configuration hadoopConf) {
    Stream<String> catalogPrefixes =
        Stream.of(sparkConf.getAllWithPrefix(CATALOG_PREFIX))
            .filter(setting -> setting._2().strip().equals(CATALOG_CLASS_NAME))
            .map(setting -> CATALOG_PREFIX + setting._1() + ".");
    Stream<Map<String, String>> options =
        catalogPrefixes.map(
            prefix ->
                Stream.of(sparkConf.getAllWithPrefix(prefix))
                    .collect(toMap(option -> option._1(), option -> option._2())));
    return Stream.concat(Stream.of(Map.<String, String>of()), options)
        .map(
            catalogOptions ->
                ConnectionSpec.of(
                    hadoopConf, ConnectorOptions.of(catalogOptions), SessionContext.NONE))
        .filter(connectionSpec -> connectionSpec.isSecured() && connectionSpec.hasExplicitAddress())
        .distinct()
        .toList();
  }
}
