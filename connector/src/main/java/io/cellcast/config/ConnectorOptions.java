package io.cellcast.config;

import io.cellcast.codec.Option;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.jspecify.annotations.Nullable;

/**
 * The options of one read or write. Names are case-insensitive, and {@link #toString} omits the
 * values.
 */
public final class ConnectorOptions implements Serializable {
  private static final long serialVersionUID = 1L;
  public static final ConnectorOptions EMPTY = new ConnectorOptions();

  private final TreeMap<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private ConnectorOptions() {}

  public static ConnectorOptions of(Map<String, String> options) {
    return new ConnectorOptions().with(options);
  }

  /** Returns a copy in which {@code overrides} take precedence. */
  public ConnectorOptions with(Map<String, String> overrides) {
    ConnectorOptions copy = new ConnectorOptions();
    copy.values.putAll(values);
    overrides.forEach(
        (name, value) -> {
          // PySpark passes None as null, which means "not set".
          if (value != null) {
            copy.values.put(name.strip(), value);
          }
        });
    return copy;
  }

  /** The explicit value of {@code option}, or else its default. */
  public <T> Optional<T> find(Option<T> option) {
    return option.read(values.get(option.name()), FileContents.NONE);
  }

  /** The explicit value of {@code option}, ignoring its default. */
  public <T> Optional<T> findExplicit(Option<T> option) {
    return isSet(option) ? find(option) : Optional.empty();
  }

  /** The options whose names match {@code nameFilter}. */
  public ConnectorOptions filter(Predicate<String> nameFilter) {
    return of(Maps.filterKeys(values, nameFilter::test));
  }

  /** The value of an option that has a default or is required. */
  public <T> T get(Option<T> option) {
    return find(option)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "Missing required option '%s'".formatted(option.name())));
  }

  /** Whether {@code option} is set explicitly. */
  public boolean isSet(Option<?> option) {
    return values.containsKey(option.name());
  }

  public @Nullable String getRaw(String name) {
    return values.get(name);
  }

  /** The options whose names start with {@code prefix}, keyed by the rest of the name. */
  public Map<String, String> getWithPrefix(String prefix) {
    Map<String, String> valuesBySuffix = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    values.forEach(
        (name, value) -> {
          if (name.regionMatches(true, 0, prefix, 0, prefix.length())) {
            valuesBySuffix.put(name.substring(prefix.length()), value);
          }
        });
    return valuesBySuffix;
  }

  public Map<String, String> asMap() {
    return Collections.unmodifiableMap(values);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ConnectorOptions that && values.equals(that.values);
  }

  @Override
  public int hashCode() {
    return List.copyOf(values.values()).hashCode();
  }

  @Override
  public String toString() {
    return values.keySet().toString();
  }
}
