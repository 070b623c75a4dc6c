package io.cellcast.hbase.security;

import java.util.Collection;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.provider.BuiltInProviderSelector;
import org.apache.hadoop.hbase.security.provider.SaslClientAuthenticationProvider;

/**
 * Lets one JVM connect to an unsecured cluster and then a secured one. HBase keeps one selector,
 * configured for the first cluster that it connects to, although only connections to secured ones
 * consult it.
 */
public final class SaslProviderSelector extends BuiltInProviderSelector {
  @Override
  public void configure(
      Configuration firstClusterConf, Collection<SaslClientAuthenticationProvider> providers) {
    Configuration securedConf = new Configuration(false);
    securedConf.set(User.HBASE_SECURITY_CONF_KEY, UserAuthenticator.KERBEROS);
    super.configure(securedConf, providers);
  }
}
