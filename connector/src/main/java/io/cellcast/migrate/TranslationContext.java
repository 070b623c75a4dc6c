package io.cellcast.migrate;

import static java.util.stream.Collectors.joining;

import io.cellcast.codec.Option;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.FileContents;
import io.cellcast.config.NameSuggester;
import io.cellcast.config.OptionScope;
import io.cellcast.config.SchemaFileCache;
import io.cellcast.config.SessionContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The mutable options of one translation, in which legacy options are consumed and native ones set.
 */
final class TranslationContext {
  private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, String> translatedOptions = new LinkedHashMap<>();
  private final List<String> legacyOptionNames = new ArrayList<>();

  private final SessionContext session;

  TranslationContext(ConnectorOptions options, SessionContext session) {
    this.session = session;
    values.putAll(options.asMap());
  }

  /** Removes the legacy option {@code name}, and returns its trimmed value. */
  Optional<String> consume(String name) {
    legacyOptionNames.add(name);
    return Optional.ofNullable(values.remove(name)).map(String::strip);
  }

  <T> Optional<T> consume(Option<T> option) {
    return consume(option.name())
        .flatMap(text -> ConnectorOptions.of(Map.of(option.name(), text)).find(option));
  }

  boolean isLegacyOption(String name) {
    return legacyOptionNames.stream().anyMatch(name::equalsIgnoreCase);
  }

  boolean isSet(String name) {
    return values.containsKey(name);
  }

  /** Sets the native option {@code name}, unless it is already set. */
  void setIfAbsent(String name, Object value) {
    if (!isSet(name)) {
      set(name, value);
    }
  }

  void setIfAbsent(Option<?> option, Object value) {
    setIfAbsent(option.name(), value);
  }

  void set(String name, Object value) {
    values.put(name, value.toString());
    translatedOptions.put(name, value.toString());
  }

  /**
   * Rejects any remaining option with a legacy {@code prefix}, which the HBase client would
   * silently ignore.
   */
  void rejectUnconsumed(String prefix) {
    Optional<String> unknownName =
        toOptions().getWithPrefix(prefix).keySet().stream().findFirst().map(prefix::concat);
    if (unknownName.isPresent()) {
      throw new IllegalArgumentException(
          "Unknown option '%s'.%s"
              .formatted(
                  unknownName.get(),
                  NameSuggester.suggestNearest(unknownName.get(), legacyOptionNames)));
    }
  }

  ConnectorOptions toOptions() {
    return ConnectorOptions.of(values);
  }

  /**
   * The translated options, one per line. The values of connection settings are omitted, since they
   * can be secret.
   */
  String formatSummary() {
    return translatedOptions.entrySet().stream()
        .map(
            option ->
                "\n  %s = %s"
                    .formatted(
                        option.getKey(),
                        OptionScope.CONNECTION.contains(option.getKey())
                            ? "..."
                            : option.getValue()))
        .collect(joining());
  }

  SessionContext getSession() {
    return session;
  }

  SchemaFileCache createFileCache() {
    return SchemaFileCache.of(session, FileContents.NONE);
  }
}
