package io.cellcast.codec;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of an option: its name, description, default and parser.
 *
 * @param <T> the type of the parsed value
 */
public final class Option<T> {
  /** Loads the files that options name, which executors may be unable to access. */
  public interface FileLoader {
    /**
     * Reads a file.
     *
     * @param path a Hadoop path
     * @return the file's content
     */
    byte[] file(String path);

    /**
     * Reads the files directly inside a directory.
     *
     * @param path a Hadoop path
     * @return each file's content, by file name
     */
    Map<String, byte[]> folder(String path);
  }

  private final String name;
  private final String description;
  private final @Nullable String defaultText;
  private final BiFunction<String, FileLoader, T> parser;

  private Option(
      String name,
      String description,
      @Nullable String defaultText,
      BiFunction<String, FileLoader, T> parser) {
    this.name = name;
    this.description = description;
    this.defaultText = defaultText;
    this.parser = parser;
  }

  /**
   * Declares an option with a custom parser.
   *
   * @param <T> the type of the parsed value
   * @param name the option's name
   * @param description Markdown for the options page
   * @param parser parses the text, stripped of surrounding whitespace, or throws {@link
   *     IllegalArgumentException}
   * @return the option
   */
  public static <T> Option<T> of(String name, String description, Function<String, T> parser) {
    return new Option<>(
        name, description, null, (text, fileLoader) -> parser.apply(stripBomAndWhitespace(text)));
  }

  /**
   * Declares an option whose value is its text, including whitespace.
   *
   * @param name the option's name
   * @param description Markdown for the options page
   * @return the option
   */
  public static Option<String> text(String name, String description) {
    return new Option<>(name, description, null, (text, fileLoader) -> text);
  }

  /**
   * Declares a boolean option that defaults to false.
   *
   * @param name the option's name
   * @param description Markdown for the options page
   * @return the option
   */
  public static Option<Boolean> flag(String name, String description) {
    return of(name, description, text -> parseChoice(List.of(true, false), text))
        .withDefault("false");
  }

  /**
   * Declares an integer option.
   *
   * @param name the option's name
   * @param description Markdown for the options page
   * @param min the inclusive minimum
   * @param max the inclusive maximum
   * @return the option
   */
  public static Option<Integer> integer(String name, String description, int min, int max) {
    return of(name, description, text -> parseInteger(text, min, max));
  }

  /**
   * Declares an enum option. Its text is case-insensitive, and may have hyphens for underscores.
   *
   * @param <E> the enum type
   * @param name the option's name
   * @param description Markdown for the options page
   * @param choices the enum class
   * @return the option
   */
  public static <E extends Enum<E>> Option<E> choice(
      String name, String description, Class<E> choices) {
    return of(name, description, text -> parseChoice(List.of(choices.getEnumConstants()), text));
  }

  /**
   * Declares the option {@code timeZone}, which users can also set for all codecs at once.
   *
   * @param description Markdown for the options page
   * @return the option
   */
  public static Option<ZoneId> timeZone(String description) {
    return of("timeZone", description, Option::parseZone);
  }

  /**
   * Declares an option that names a file by its Hadoop path. The file is read once, on the driver.
   *
   * @param name the option's name
   * @param description Markdown for the options page
   * @return the option, whose value is the file's content
   */
  public static Option<byte[]> file(String name, String description) {
    return new Option<>(
        name, description, null, (text, fileLoader) -> fileLoader.file(text.strip()));
  }

  /**
   * Declares an option that names a directory by its Hadoop path.
   *
   * @param name the option's name
   * @param description Markdown for the options page
   * @return the option, whose value is each file's content by file name
   */
  public static Option<Map<String, byte[]>> folder(String name, String description) {
    return new Option<>(
        name, description, null, (text, fileLoader) -> fileLoader.folder(text.strip()));
  }

  /**
   * Adds a default value.
   *
   * @param text the text that is parsed if the option is not set
   * @return a copy of this option with that default
   */
  public Option<T> withDefault(String text) {
    return new Option<>(name, description, text, parser);
  }

  /**
   * Returns the option's name.
   *
   * @return the name, without a codec or field prefix
   */
  public String name() {
    return name;
  }

  /**
   * Returns the option's description.
   *
   * @return one or two sentences of Markdown
   */
  public String description() {
    return description;
  }

  /**
   * Returns the default value.
   *
   * @return the unparsed default; empty if there is none
   */
  public Optional<String> defaultText() {
    return Optional.ofNullable(defaultText);
  }

  /**
   * Parses the configured text, or else the default.
   *
   * @param text the configured text, or null if the option is not set
   * @param fileLoader the loader for a file or directory option
   * @return the value; empty if the option is not set and has no default
   * @throws IllegalArgumentException if the text is invalid
   */
  public Optional<T> read(@Nullable String text, FileLoader fileLoader) {
    try {
      return Optional.ofNullable(text).or(this::defaultText).map(t -> parser.apply(t, fileLoader));
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new IllegalArgumentException("Option " + name + " is invalid: " + e.getMessage(), e);
    }
  }

  /** Text that was read from a file may start with its byte-order mark. */
  private static String stripBomAndWhitespace(String text) {
    return (text.startsWith("\uFEFF") ? text.substring(1) : text).strip();
  }

  private static <T> T parseChoice(List<T> choices, String text) {
    return choices.stream()
        .filter(choice -> normalizeChoice(choice).equals(normalizeChoice(text)))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "'%s' is not one of %s"
                        .formatted(text, choices.stream().map(Option::normalizeChoice).toList())));
  }

  private static String normalizeChoice(Object choice) {
    return choice.toString().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static int parseInteger(String text, int min, int max) {
    // PySpark passes a float, such as 1e4, as 10000.0. Three zeros could be a thousands group.
    if (text.matches("[-+]?\\d{1,18}(\\.0)?")) {
      long value = new BigDecimal(text).longValueExact();
      if (value >= min && value <= max) {
        return (int) value;
      }
    }
    throw new IllegalArgumentException(
        "'%s' is not an integer from %d to %d".formatted(text, min, max));
  }

  private static ZoneId parseZone(String text) {
    String id =
        ZoneId.getAvailableZoneIds().stream()
            .filter(text::equalsIgnoreCase)
            .findFirst()
            .orElse(text.toUpperCase(Locale.ROOT));
    return ZoneId.of(id, ZoneId.SHORT_IDS);
  }
}
