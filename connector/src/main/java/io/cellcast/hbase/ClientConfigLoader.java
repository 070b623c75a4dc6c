package io.cellcast.hbase;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.OptionScope;
import io.cellcast.config.SessionContext;
import io.cellcast.hbase.rpc.ChunkedRpcControllerFactory;
import io.cellcast.hbase.rpc.HBaseClasspath;
import io.cellcast.hbase.security.SaslProviderSelector;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.ipc.RpcControllerFactory;
import org.apache.hadoop.hbase.security.provider.SaslClientAuthenticationProviders;
import org.apache.hbase.thirdparty.com.google.common.base.Suppliers;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;

/** Merges the HBase client's settings from site files, Spark's configuration and options. */
public final class ClientConfigLoader {
  private static final String SITE_FILE = "hbase-site.xml";
  private static final String SPARK_HADOOP_PREFIX = "spark.hadoop.";
  private static final Supplier<Configuration> DEFAULTS =
      Suppliers.memoize(ClientConfigLoader::createDefaults);

  private ClientConfigLoader() {}

  /** The non-default settings. Options override Spark's settings, which override the site file. */
  static Map<String, String> loadSettings(
      Configuration hadoopConf, ConnectorOptions options, SessionContext session) {
    List<Map<String, String>> layers = new ArrayList<>(readSiteFiles());
    layers.addAll(splitBySource(hadoopConf));
    layers.add(readSessionSettings(hadoopConf, session));

    Map<String, String> settings = new HashMap<>();
    layers.forEach(layer -> ClusterAddress.mergeLayer(layer, settings));
    return applyOptions(settings, options);
  }

  /** A copy of {@code base} in which the client settings among {@code options} take precedence. */
  static Map<String, String> applyOptions(Map<String, String> base, ConnectorOptions options) {
    Map<String, String> settings = new HashMap<>(base);
    ClusterAddress.mergeLayer(getClientSettings(options.asMap()), settings);
    return settings;
  }

  /**
   * {@code lower} under {@code upper}, whose address, if it has one, masks that of {@code lower}.
   */
  public static ConnectorOptions mergeOptions(ConnectorOptions lower, Map<String, String> upper) {
    return ConnectorOptions.of(removeMaskedAddress(lower.asMap(), ConnectorOptions.of(upper)))
        .with(upper);
  }

  /** A copy of the options {@code lower}, without those that an address in {@code upper} masks. */
  public static Map<String, String> removeMaskedAddress(
      Map<String, String> lower, ConnectorOptions upper) {
    Map<String, String> remaining = new HashMap<>(lower);
    if (ClusterAddress.isSetIn(getClientSettings(upper.asMap()))) {
      remaining
          .keySet()
          .removeIf(
              name ->
                  ClusterAddress.KEYS.stream()
                      .anyMatch(
                          key ->
                              name.equalsIgnoreCase(key)
                                  || name.equalsIgnoreCase(OptionScope.SETTING_PREFIX + key)));
    }
    return remaining;
  }

  private static Map<String, String> getClientSettings(Map<String, String> options) {
    Map<String, String> settings = new HashMap<>();
    options.forEach((name, value) -> putClientSetting(name, value, settings));
    return settings;
  }

  public static Configuration toConfiguration(Map<String, String> settings) {
    Configuration conf = new Configuration(DEFAULTS.get());
    if (ClusterAddress.isSetIn(settings)) {
      // The defaults include core-site.xml, whose address a higher layer may have masked.
      ClusterAddress.KEYS.forEach(conf::unset);
    }
    settings.forEach(conf::set);
    return conf;
  }

  /** The site file on the classpath, and then the one in {@code HBASE_CONF_DIR}. */
  private static List<Map<String, String>> readSiteFiles() {
    Configuration onClasspath = new Configuration(false);
    onClasspath.addResource(SITE_FILE);
    Configuration inDirectory = new Configuration(false);
    String directory = System.getenv("HBASE_CONF_DIR");
    if (directory != null) {
      inDirectory.addResource(new Path(new File(directory, SITE_FILE).toURI()));
    }
    return List.of(getExplicitSettings(onClasspath), getExplicitSettings(inDirectory));
  }

  /**
   * The settings that {@code hadoopConf} loaded from files, and then those set by Spark or the job.
   */
  private static List<Map<String, String>> splitBySource(Configuration hadoopConf) {
    Map<String, String> explicit = getExplicitSettings(hadoopConf);
    Predicate<String> isFromFile = key -> hasSourceSuffix(hadoopConf, key, ".xml");
    return List.of(
        Maps.filterKeys(explicit, isFromFile::test),
        Maps.filterKeys(explicit, isFromFile.negate()::test));
  }

  /** Settings made on a running session, which never reach the Hadoop configuration. */
  private static Map<String, String> readSessionSettings(
      Configuration hadoopConf, SessionContext session) {
    Map<String, String> settings =
        getClientSettings(session.getSettingsWithPrefix(SPARK_HADOOP_PREFIX));
    // A session also inherits the application's settings, which belong to the layer below.
    settings
        .entrySet()
        .removeIf(
            setting ->
                setting.getValue().equals(hadoopConf.getRaw(setting.getKey()))
                    && !hasSourceSuffix(hadoopConf, setting.getKey(), ".xml"));
    return settings;
  }

  private static Map<String, String> getExplicitSettings(Configuration conf) {
    Map<String, String> settings = new HashMap<>();
    copyExplicitSettings(conf, settings);
    return settings;
  }

  private static boolean hasSourceSuffix(Configuration conf, String key, String suffix) {
    String[] sources = conf.getPropertySources(key);
    return sources != null && sources[0].endsWith(suffix);
  }

  /** Copies the settings that do not come from a file of defaults. */
  public static void copyExplicitSettings(Configuration source, Map<String, String> settings) {
    for (Map.Entry<String, String> entry : source) {
      if (!hasSourceSuffix(source, entry.getKey(), "-default.xml")) {
        settings.put(entry.getKey(), entry.getValue());
      }
    }
  }

  private static void putClientSetting(String name, String value, Map<String, String> settings) {
    String prefix = OptionScope.SETTING_PREFIX;
    if (name.regionMatches(true, 0, prefix, 0, prefix.length())) {
      settings.put(name.substring(prefix.length()), value.strip());
    } else if (OptionScope.CONNECTION.contains(name)) {
      settings.put(getCanonicalName(name), value.strip());
    }
  }

  /**
   * Restores the case of a setting's name, which matters to HBase. Spark may lowercase option
   * names.
   */
  private static String getCanonicalName(String name) {
    for (Map.Entry<String, String> setting : DEFAULTS.get()) {
      if (setting.getKey().equalsIgnoreCase(name)) {
        return setting.getKey();
      }
    }
    String lowerCase = name.toLowerCase(Locale.ROOT);
    boolean hasClientPrefix = OptionScope.CLIENT_PREFIXES.stream().anyMatch(name::startsWith);
    return hasClientPrefix && !ClusterAddress.KEYS.contains(lowerCase) ? name : lowerCase;
  }

  private static Configuration createDefaults() {
    HBaseClasspath.requireCompatibleVersion();
    Configuration conf = new Configuration();
    conf.setClassLoader(ClientConfigLoader.class.getClassLoader());
    conf.addResource("hbase-default.xml");
    // With HBase's default of 30 retries, a client keeps reconnecting long after our timeout.
    conf.setInt("zookeeper.recovery.retry", 3);
    // Exceeds a dead server's recovery time. HBase's 20 minutes would apply to 4 task attempts.
    conf.setInt(HConstants.HBASE_CLIENT_OPERATION_TIMEOUT, 180_000);
    conf.set(SaslClientAuthenticationProviders.SELECTOR_KEY, SaslProviderSelector.class.getName());
    conf.set(
        RpcControllerFactory.CUSTOM_CONTROLLER_CONF_KEY,
        ChunkedRpcControllerFactory.class.getName());
    return conf;
  }
}
