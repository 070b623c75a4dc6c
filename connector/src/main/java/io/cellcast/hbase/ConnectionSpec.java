package io.cellcast.hbase;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.hbase.security.TaskCredentials;
import io.cellcast.hbase.security.TaskTokens;
import io.cellcast.hbase.security.UserAuthenticator;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * The client settings and user of a connection, small enough to serialize with every task. A task's
 * copy acts as the same user, through {@link TaskCredentials} created at serialization.
 */
public final class ConnectionSpec implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Only the non-default settings: every JVM loads the defaults itself. */
  private final transient Map<String, String> settings;

  private final transient UserGroupInformation user;
  private final transient List<Path> directories;
  private final transient TaskTokens tokens = new TaskTokens();

  private record SerializationProxy(Map<String, String> settings, TaskCredentials credentials)
      implements Serializable {
    private Object readResolve() {
      return new ConnectionSpec(settings, credentials.resolveUser(), List.of());
    }
  }

  private ConnectionSpec(
      Map<String, String> settings, UserGroupInformation user, List<Path> directories) {
    this.settings = settings;
    this.user = user;
    this.directories = directories;
  }

  /** Options override Spark's Hadoop settings, which override {@code hbase-site.xml}. */
  public static ConnectionSpec of(ConnectorOptions options, SessionContext session) {
    return of(session.getApplicationHadoopConf(), options, session);
  }

  public static ConnectionSpec of(
      Configuration hadoopConf, ConnectorOptions options, SessionContext session) {
    Map<String, String> settings = ClientConfigLoader.loadSettings(hadoopConf, options, session);
    return new ConnectionSpec(settings, UserAuthenticator.loginUser(settings), List.of());
  }

  /** This cluster's settings under {@code options}, for the current user. Ignores the session. */
  public ConnectionSpec withOptions(ConnectorOptions options) {
    Map<String, String> merged = ClientConfigLoader.applyOptions(settings, options);
    return new ConnectionSpec(merged, UserAuthenticator.loginUser(merged), List.of());
  }

  /** The same cluster, for tasks that also open files in the file system of {@code directory}. */
  public ConnectionSpec withDirectory(Path directory) {
    ConnectionSpec copy = new ConnectionSpec(settings, user, List.of(directory));
    copy.obtainTokens();
    return copy;
  }

  /**
   * Obtains the delegation tokens that this instance's serialized copies carry. Call it on the
   * driver whenever tasks are planned: serialization makes no RPC.
   */
  public void obtainTokens() {
    tokens.obtainTokens(this);
  }

  /** False if the thread runs as another user, as on a server that impersonates its clients. */
  public boolean isForCurrentUser() {
    return user.equals(UserAuthenticator.getCurrentUser());
  }

  /** A new configuration, for HBase's client and for Hadoop's file systems. */
  public Configuration newConfiguration() {
    return ClientConfigLoader.toConfiguration(settings);
  }

  public UserGroupInformation user() {
    return user;
  }

  public List<Path> directories() {
    return directories;
  }

  public boolean isSecured() {
    return UserAuthenticator.KERBEROS.equalsIgnoreCase(settings.get(User.HBASE_SECURITY_CONF_KEY));
  }

  public boolean isSet(String setting) {
    return !settings.getOrDefault(setting, "").isBlank();
  }

  public boolean hasExplicitAddress() {
    return ClusterAddress.isSetIn(settings);
  }

  private Object writeReplace() {
    return new SerializationProxy(settings, new TaskCredentials(user, tokens.getTokens(this)));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ConnectionSpec that
        && user.equals(that.user)
        && settings.equals(that.settings);
  }

  @Override
  public int hashCode() {
    return settings.hashCode();
  }

  /** The cluster address. Contains no secrets. */
  @Override
  public String toString() {
    return ClusterAddress.formatAddress(newConfiguration());
  }
}
