package io.cellcast.migrate;

import io.cellcast.codec.Option;
import io.cellcast.config.OptionScope;
import io.cellcast.config.SchemaFileCache;
import io.cellcast.hbase.ClientConfigLoader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hbase.thirdparty.com.google.common.base.Splitter;

/**
 * Translates legacy configuration files, JSON settings and the HBaseContext into client options.
 */
final class ConnectionOptionTranslator {
  static final String JSON_OPTION = "hbaseConfiguration";
  private static final String SHC_FILE_OPTION = "hbaseConfigFile";
  private static final String HBASE_SPARK_FILES_OPTION = "hbase.spark.config.location";
  private static final Option<Boolean> USE_HBASE_CONTEXT =
      Option.flag("hbase.spark.use.hbasecontext", "");
  private static final String HBASE_CONTEXT_CACHE_CLASS =
      "org.apache.hadoop.hbase.spark.LatestHBaseContextCache";

  private ConnectionOptionTranslator() {}

  /** Translates the settings. By default, the HBaseContext is used only if {@code isLegacyJob}. */
  static void translate(TranslationContext context, boolean isLegacyJob) {
    boolean usesHBaseContext =
        context.consume(USE_HBASE_CONTEXT).orElse(isLegacyJob)
            && !context.isSet(JSON_OPTION)
            && !context.isSet(SHC_FILE_OPTION);
    Optional<String> files = context.consume(HBASE_SPARK_FILES_OPTION);
    Map<String, String> settings = new TreeMap<>();
    Optional<Configuration> hbaseContext =
        usesHBaseContext ? findHBaseContextConf() : Optional.empty();
    if (hbaseContext.isPresent()) {
      ClientConfigLoader.copyExplicitSettings(hbaseContext.get(), settings);
      settings.keySet().removeIf(name -> !OptionScope.CONNECTION.contains(name));
    } else {
      for (String file :
          Splitter.on(',').trimResults().omitEmptyStrings().split(files.orElse(""))) {
        loadSettings(HBASE_SPARK_FILES_OPTION, file, context.createFileCache(), settings);
      }
    }
    context
        .consume(JSON_OPTION)
        .map(text -> JsonOptions.parse(JSON_OPTION, text, true))
        .ifPresent(
            json ->
                JsonOptions.getPropertyNames(json)
                    .forEach(
                        name -> settings.put(name, JsonOptions.getText(json, JSON_OPTION, name))));
    context
        .consume(SHC_FILE_OPTION)
        .ifPresent(
            file -> loadSettings(SHC_FILE_OPTION, file, context.createFileCache(), settings));
    new TreeMap<>(ClientConfigLoader.removeMaskedAddress(settings, context.toOptions()))
        .forEach((name, value) -> context.setIfAbsent(toOptionName(name), value));
  }

  // Prefix a setting that resembles a legacy option, so that a second translation leaves it
  // unchanged.
  private static String toOptionName(String setting) {
    return OptionScope.CONNECTION.contains(setting)
            && !LegacyOptionTranslator.isLegacyOption(setting)
        ? setting
        : OptionScope.SETTING_PREFIX + setting;
  }

  /**
   * The configuration of the job's latest HBaseContext, if hbase-spark is still on the classpath.
   */
  private static Optional<Configuration> findHBaseContextConf() {
    try {
      ClassLoader loader = Thread.currentThread().getContextClassLoader();
      Object hbaseContext =
          Class.forName(HBASE_CONTEXT_CACHE_CLASS, true, loader).getMethod("latest").invoke(null);
      return hbaseContext == null
          ? Optional.empty()
          : Optional.of(
              (Configuration) hbaseContext.getClass().getMethod("config").invoke(hbaseContext));
    } catch (ClassNotFoundException missingJar) {
      return Optional.empty();
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          ("Cannot access the configuration of this job's HBaseContext. Set %s=false and"
                  + " hbase.zookeeper.quorum.")
              .formatted(USE_HBASE_CONTEXT.name()),
          e);
    }
  }

  private static void loadSettings(
      String option, String name, SchemaFileCache files, Map<String, String> settings) {
    // hbase-spark's option names classpath resources, and SHC's names files.
    Configuration file = new Configuration(false);
    if (option.equals(HBASE_SPARK_FILES_OPTION) && file.getResource(name) != null) {
      file.addResource(name);
    } else {
      // A path without a scheme is local, regardless of Hadoop's default file system.
      String path = name.matches("\\w{2,}:/.*") ? name : "file:" + new File(name).getAbsolutePath();
      file.addResource(new ByteArrayInputStream(files.file(path)), name);
    }
    try {
      file.forEach(setting -> settings.put(setting.getKey(), setting.getValue()));
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "Option %s names %s, which is not XML in the format of hbase-site.xml"
              .formatted(option, name),
          e);
    }
  }
}
