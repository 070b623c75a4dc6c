package io.cellcast.config;

import io.cellcast.spark.compat.ScalaInterop;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;

/**
 * The Spark session state that a statement depends on. Each entry point that Spark calls on the
 * driver captures one and passes it down, so that no other code reads Spark's thread-local state.
 */
public final class SessionContext {
  /** Spark's default settings, for work that belongs to no session. */
  public static final SessionContext NONE = new SessionContext(new SQLConf(), scala.Option.empty());

  private final SQLConf conf;
  private final scala.Option<SparkSession> session;

  private SessionContext(SQLConf conf, scala.Option<SparkSession> session) {
    this.conf = conf;
    this.session = session;
  }

  /** The context of the calling thread. Without a session, the SQL settings are the defaults. */
  public static SessionContext capture() {
    return new SessionContext(
        SQLConf.get(), SparkSession.getActiveSession().orElse(SparkSession::getDefaultSession));
  }

  public SparkSession getSession() {
    return session.isDefined() ? session.get() : SparkSession.active();
  }

  public ZoneId getTimeZone() {
    return DateTimeUtils.getZoneId(conf.sessionLocalTimeZone());
  }

  public boolean isCaseSensitive() {
    return conf.caseSensitiveAnalysis();
  }

  public boolean hasStrictStoreAssignment() {
    return conf.storeAssignmentPolicy().toString().equals("STRICT");
  }

  public boolean padsCharColumns() {
    return conf.readSideCharPadding();
  }

  public boolean isAdaptiveExecutionEnabled() {
    return conf.adaptiveExecutionEnabled();
  }

  public long getBroadcastThreshold() {
    return conf.autoBroadcastJoinThreshold();
  }

  public int getShufflePartitionCount() {
    return conf.numShufflePartitions();
  }

  public int getDefaultParallelism() {
    return getSession().sparkContext().defaultParallelism();
  }

  /** The application's Hadoop configuration, without the settings of this session. */
  public Configuration getApplicationHadoopConf() {
    return getSession().sparkContext().hadoopConfiguration();
  }

  /** A new Hadoop configuration that includes the settings of this session. */
  public Configuration newHadoopConf() {
    return getSession().sessionState().newHadoopConf();
  }

  public Optional<String> findSetting(String name) {
    return Optional.ofNullable(conf.getConfString(name, null));
  }

  /** The session's settings whose names start with {@code prefix}, by the rest of the name. */
  public Map<String, String> getSettingsWithPrefix(String prefix) {
    Map<String, String> settings = new HashMap<>();
    ScalaInterop.toJavaMap(conf.getAllConfs())
        .forEach(
            (name, value) -> {
              if (name.startsWith(prefix)) {
                settings.put(name.substring(prefix.length()), value);
              }
            });
    return settings;
  }
}
