package io.cellcast.config;

import io.cellcast.codec.Option;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** What an option applies to, which determines where it can be set, stored and displayed. */
public enum OptionScope {
  /** Where and how fields are stored. Every read and write of a table must agree on these. */
  LAYOUT(MappingOptions.ALL),
  JOB(JobOptions.ALL),
  READ(ReadOptions.ALL),
  WRITE(WriteOptions.ALL),
  TABLE_CREATION(TableCreationOptions.ALL),
  /** A setting of the HBase client. */
  CONNECTION(List.of()),
  /** A codec option whose name indicates a secret. */
  SECRET(List.of()),
  /** An option that Spark or its metastore adds to a data source's options, or reads from them. */
  SPARK(List.of());

  /** The prefix of any other Hadoop setting. It is stripped before the client gets the setting. */
  public static final String SETTING_PREFIX = "conf.";

  /** The prefixes of the options that are passed to the HBase client. */
  public static final List<String> CLIENT_PREFIXES =
      List.of("hbase.", "zookeeper.", SETTING_PREFIX);

  private static final Pattern SPARK_NAME =
      Pattern.compile(
          "path|provider|owner|location|comment|external|collation|is_managed_location"
              + "|checkpointLocation|queryName|partitionOverwriteMode|serialization\\.format"
              + "|transient_lastDdlTime|spark\\..*",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?!column\\.|generated\\.|codec\\.[^.]*$).*\\.[^.]*(secret|password|token|credentials?|(access|api|secret).?key)",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern CLUSTER_ADDRESS_OPTIONS =
      Pattern.compile(
          "(?i)hbase\\.zookeeper\\.(quorum|property\\.clientPort)|zookeeper\\.znode\\.parent"
              + "|hbase\\.client\\.(bootstrap\\.servers|registry\\.impl)|hbase\\.rootdir");

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<Option<?>> options;

  OptionScope(List<Option<?>> options) {
    this.options = options;
  }

  /** The options of this scope that have fixed names. */
  public List<Option<?>> getOptions() {
    return options;
  }

  public boolean contains(String optionName) {
    return of(optionName) == this;
  }

  /** An unknown name counts as {@link #LAYOUT}, like the options of fields and codecs. */
  public static OptionScope of(String optionName) {
    if (SPARK_NAME.matcher(optionName).matches()) {
      return SPARK;
    }
    if (CLIENT_PREFIXES.stream()
        .anyMatch(prefix -> StringUtils.startsWithIgnoreCase(optionName, prefix))) {
      return CONNECTION;
    }
    for (OptionScope scope : values()) {
      if (scope.options.stream().anyMatch(option -> option.name().equalsIgnoreCase(optionName))) {
        return scope;
      }
    }
    return SECRET_NAME.matcher(optionName).matches() ? SECRET : LAYOUT;
  }

  /** Whether {@code optionName} is one of the options that have fixed names. */
  public static boolean isDeclared(String optionName) {
    return of(optionName).options.stream()
        .anyMatch(option -> option.name().equalsIgnoreCase(optionName));
  }

  /** Whether {@code optionName} contains a field name, as {@code column.<field>} does. */
  public static boolean isFieldOption(String optionName) {
    return MappingOptions.FIELD_PREFIXES.stream()
        .anyMatch(prefix -> StringUtils.startsWithIgnoreCase(optionName, prefix));
  }

  /** Whether the option is {@code timeZone} or {@code <codec>.<option>}. */
  public static boolean isCodecDefault(String optionName) {
    return optionName.equalsIgnoreCase(MappingOptions.TIME_ZONE.name())
        || (optionName.contains(".")
            && !isFieldOption(optionName)
            && (LAYOUT.contains(optionName) || SECRET.contains(optionName)));
  }

  /**
   * Whether the value must not be displayed: a secret, or a client setting but the cluster address.
   */
  public static boolean isRedacted(String optionName) {
    return CONNECTION.contains(optionName)
        ? !CLUSTER_ADDRESS_OPTIONS.matcher(optionName).matches()
        : SECRET.contains(optionName);
  }
}
