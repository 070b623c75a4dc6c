package io.cellcast.hbase.security;

import io.cellcast.hbase.ClientConfigLoader;
import io.cellcast.hbase.ConnectionSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.hbase.AuthUtil;
import org.apache.hadoop.hbase.security.token.AuthenticationTokenIdentifier;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;

/** Performs keytab logins, and checks a user's Kerberos ticket and delegation tokens. */
public final class UserAuthenticator {
  public static final String KERBEROS = "kerberos";

  private static final String KEYTAB_KEY = "hbase.client.keytab.file";
  private static final List<String> SERVER_PRINCIPAL_KEYS =
      List.of("hbase.master.kerberos.principal", "hbase.regionserver.kerberos.principal");

  private UserAuthenticator() {}

  public static UserGroupInformation getCurrentUser() {
    try {
      return UserGroupInformation.getCurrentUser();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The current user, after the login that HBase's client makes if the settings name a keytab. */
  @SuppressWarnings("deprecation") // HBase will make AuthUtil private, but not remove it.
  public static UserGroupInformation loginUser(Map<String, String> settings) {
    if (!settings.containsKey(KEYTAB_KEY)) {
      return getCurrentUser();
    }
    try {
      return AuthUtil.loginClient(ClientConfigLoader.toConfiguration(settings)).getUGI();
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Keytab login failed (%s). Check %s and hbase.client.keytab.principal."
              .formatted(e.getMessage(), KEYTAB_KEY),
          e);
    }
  }

  static boolean hasTicket(UserGroupInformation user) {
    return Objects.requireNonNullElse(user.getRealUser(), user).hasKerberosCredentials();
  }

  /** The token that HBase's client would select for this user. */
  static Optional<Token<?>> findHBaseToken(UserGroupInformation user, String clusterId) {
    return user.getTokens().stream()
        .filter(token -> token.getKind().equals(AuthenticationTokenIdentifier.AUTH_TOKEN_TYPE))
        .filter(token -> token.getService().toString().equals(clusterId))
        .<Token<?>>map(token -> token)
        .findFirst();
  }

  /** Fails fast on missing credentials, which HBase's client would retry for minutes. */
  public static void requireCredentials(ConnectionSpec connectionSpec, String clusterId) {
    UserGroupInformation user = connectionSpec.user();
    if (findHBaseToken(user, clusterId).isPresent()) {
      return;
    }
    if (!hasTicket(user)) {
      throw new IllegalStateException(
          ("HBase at %s requires Kerberos, and user '%s' has neither a ticket nor a token for it. Run"
                  + " kinit, or pass --principal and --keytab to spark-submit. Either needs"
                  + " hadoop.security.authentication=kerberos in core-site.xml in HADOOP_CONF_DIR")
              .formatted(connectionSpec, user.getShortUserName()));
    }
    if (!SERVER_PRINCIPAL_KEYS.stream().allMatch(connectionSpec::isSet)) {
      throw new IllegalArgumentException(
          "HBase at %s requires Kerberos: set %s as in its hbase-site.xml"
              .formatted(connectionSpec, String.join(" and ", SERVER_PRINCIPAL_KEYS)));
    }
  }
}
