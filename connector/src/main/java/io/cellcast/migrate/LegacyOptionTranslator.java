package io.cellcast.migrate;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.MappingOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.config.WriteOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Translates the legacy options, those of hbase-spark and SHC, into native options. Native options
 * pass through unchanged.
 */
public final class LegacyOptionTranslator {
  private static final Logger LOG = LoggerFactory.getLogger(LegacyOptionTranslator.class);
  private static final String HBASE_SPARK_PREFIX = "hbase.spark.";
  private static final int MAX_LOGGED_HASH_COUNT = 1000;

  /** Legacy tuning options, which do not affect results. */
  private static final List<String> IGNORED_OPTIONS =
      List.of(
          "hbase.spark.query.cacheblocks",
          "hbase.spark.query.cachedrows",
          "hbase.spark.query.batchsize",
          "hbase.spark.query.encoder",
          "hbase.spark.query.maxVersions",
          "hbase.spark.bulkget.size",
          "hbase.spark.pushdown.columnfilter",
          "restrictive");

  // Spark passes the same options several times for one query.
  private static final Set<Integer> LOGGED_HASHES = ConcurrentHashMap.newKeySet();

  // Every translation looks up each legacy option, so an empty one collects all their names.
  private static final TranslationContext EMPTY_TRANSLATION =
      runTranslation(ConnectorOptions.EMPTY, SessionContext.NONE, false);

  private LegacyOptionTranslator() {}

  /**
   * Returns only native options, so translation is idempotent. An explicit native option overrides
   * a translated one.
   */
  public static ConnectorOptions translate(ConnectorOptions options, SessionContext session) {
    return logTranslation(runTranslation(options, session, true));
  }

  /**
   * Like {@link #translate}, but ignores the job's HBaseContext, since a catalog already defines
   * the cluster.
   */
  public static ConnectorOptions translateForCatalog(
      ConnectorOptions options, SessionContext session) {
    return logTranslation(runTranslation(options, session, false));
  }

  /**
   * Whether {@code name} is an option of hbase-spark or SHC, even if it resembles a client setting.
   */
  public static boolean isLegacyOption(String name) {
    return name.regionMatches(true, 0, HBASE_SPARK_PREFIX, 0, HBASE_SPARK_PREFIX.length())
        || EMPTY_TRANSLATION.isLegacyOption(name);
  }

  /** Whether the legacy option {@code name} contains client settings, which may be secret. */
  public static boolean containsClientSettings(String name) {
    return name.equalsIgnoreCase(ConnectionOptionTranslator.JSON_OPTION);
  }

  /** Rejects a legacy option in a {@code source} that is not translated, such as ALTER TABLE. */
  public static void rejectLegacyOption(String name, String source) {
    if (isLegacyOption(name)) {
      throw new IllegalArgumentException(
          ("Option '%s' belongs to hbase-spark or SHC, and is not translated in %s. Use the"
                  + " equivalent Cellcast option, or pass it to CREATE OR REPLACE TABLE.")
              .formatted(name, source));
    }
  }

  private static TranslationContext runTranslation(
      ConnectorOptions options, SessionContext session, boolean allowsHBaseContext) {
    TranslationContext context = new TranslationContext(options, session);
    Optional<LegacyTableDefinition> legacyTable = parseLegacyTable(context);
    boolean isShc = legacyTable.filter(LegacyTableDefinition::isShc).isPresent();
    translateTableName(context, legacyTable.flatMap(LegacyTableDefinition::table));
    legacyTable.ifPresent(definition -> FieldTranslator.translate(definition, context));
    TimeRangeTranslator.translate(context);
    SplitKeyTranslator.translate(context, isShc);
    ConnectionOptionTranslator.translate(context, allowsHBaseContext && legacyTable.isPresent());
    if (legacyTable.isPresent()) {
      context.setIfAbsent(WriteOptions.NULLS, "skip");
      context.setIfAbsent(WriteOptions.UPSERT, true);
    }
    IGNORED_OPTIONS.forEach(context::consume);
    context.rejectUnconsumed(HBASE_SPARK_PREFIX);
    return context;
  }

  private static Optional<LegacyTableDefinition> parseLegacyTable(TranslationContext context) {
    Optional<String> catalog = context.consume(CatalogJsonParser.OPTION);
    Optional<String> columnsMapping = context.consume(ColumnsMappingParser.OPTION);
    // If both are set, hbase-spark uses the column list only if hbase.table is also set.
    return catalog.isPresent()
            && !(columnsMapping.isPresent() && context.isSet(ColumnsMappingParser.TABLE_OPTION))
        ? catalog.map(CatalogJsonParser::parse)
        : columnsMapping.map(
            text -> ColumnsMappingParser.parse(text, context.isSet(MappingOptions.ROWKEY.name())));
  }

  private static void translateTableName(
      TranslationContext context, Optional<String> catalogTableName) {
    Stream.concat(
            catalogTableName.stream(), context.consume(ColumnsMappingParser.TABLE_OPTION).stream())
        .toList()
        .forEach(
            name -> {
              context.setIfAbsent(MappingOptions.TABLE, name);
              TableName resolvedName = MappingOptions.getTableName(context.toOptions());
              if (!resolvedName.equals(
                  MappingOptions.getTableName(ConnectorOptions.of(Map.of("table", name))))) {
                throw new IllegalArgumentException(
                    ("Conflicting table names '%s' and '%s'. Set only one of the options catalog,"
                            + " hbase.table and table.")
                        .formatted(resolvedName, name));
              }
            });
  }

  private static ConnectorOptions logTranslation(TranslationContext context) {
    String summary = context.formatSummary();
    if (LOGGED_HASHES.size() > MAX_LOGGED_HASH_COUNT) {
      LOGGED_HASHES.clear();
    }
    if (!summary.isEmpty() && LOGGED_HASHES.add(summary.hashCode())) {
      LOG.info("Translated the options of hbase-spark or SHC to:{}", summary);
    }
    return context.toOptions();
  }
}
