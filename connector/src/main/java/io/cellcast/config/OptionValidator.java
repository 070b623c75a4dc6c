package io.cellcast.config;

import io.cellcast.codec.Option;
import io.cellcast.codec.runtime.CodecRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Rejects unknown options and invalid option values. */
public final class OptionValidator {
  /** The text that Spark prints instead of a value that may be secret. */
  public static final String REDACTED = "*********(redacted)";

  private static final List<Option<?>> FIXED_OPTIONS =
      Stream.of(OptionScope.values()).flatMap(scope -> scope.getOptions().stream()).toList();

  private OptionValidator() {}

  /** Validates all options except the per-field ones, which require a mapping. */
  public static void validate(ConnectorOptions options, CodecRegistry registry) {
    for (String name : options.asMap().keySet()) {
      int dotIndex = name.indexOf('.');
      if (REDACTED.equals(options.getRaw(name))) {
        throw new IllegalArgumentException(
            ("Option %s has the value that SHOW CREATE TABLE prints for a redacted secret. Set"
                    + " its actual value.")
                .formatted(name));
      }
      if (OptionScope.SPARK.contains(name)
          || OptionScope.CONNECTION.contains(name)
          || OptionScope.isFieldOption(name)) {
        continue;
      }
      if (dotIndex > 0 && registry.contains(name.substring(0, dotIndex))) {
        requireCodecOption(
            name.substring(0, dotIndex + 1),
            name.substring(dotIndex + 1),
            registry.get(name.substring(0, dotIndex)).options());
      } else if (FIXED_OPTIONS.stream().noneMatch(option -> option.name().equalsIgnoreCase(name))) {
        throw createUnknownOptionError(name, listCandidateNames(name, registry));
      }
    }
    FIXED_OPTIONS.forEach(options::find);
    registry.get(options.get(MappingOptions.CODEC));
  }

  /** Requires that {@code name}, the part after {@code prefix}, is one of {@code knownOptions}. */
  public static void requireCodecOption(String prefix, String name, List<Option<?>> knownOptions) {
    List<String> names = knownOptions.stream().map(Option::name).toList();
    if (names.stream().noneMatch(name::equalsIgnoreCase)) {
      throw new IllegalArgumentException(
          "Unknown option '%s%s'.%s The codec's options are %s"
              .formatted(prefix, name, NameSuggester.suggestNearest(name, names), names));
    }
  }

  /** The valid option names that {@code name} could be a misspelling of. */
  private static List<String> listCandidateNames(String name, CodecRegistry registry) {
    List<String> names = new ArrayList<>(FIXED_OPTIONS.stream().map(Option::name).toList());
    String suffix = name.substring(name.indexOf('.') + 1);
    if (!suffix.equals(name)) {
      Stream.concat(MappingOptions.FIELD_PREFIXES.stream(), OptionScope.CLIENT_PREFIXES.stream())
          .forEach(prefix -> names.add(prefix + suffix));
    }
    for (String codec : registry.getNames()) {
      registry.get(codec).options().forEach(option -> names.add(codec + "." + option.name()));
    }
    return names;
  }

  private static IllegalArgumentException createUnknownOptionError(
      String name, List<String> knownOptions) {
    // HBase's terms for the options: columnFamily, and attributes such as COMPRESSION.
    String hbaseTerm = name.replaceFirst("(?i)^column_?(?=family)", "");
    String intendedName =
        Stream.of(hbaseTerm, "family" + hbaseTerm)
            .filter(candidate -> knownOptions.stream().anyMatch(candidate::equalsIgnoreCase))
            .findFirst()
            .orElse(name);
    return new IllegalArgumentException(
        "Unknown option '%s'.%s"
            .formatted(name, NameSuggester.suggestNearest(intendedName, knownOptions)));
  }
}
