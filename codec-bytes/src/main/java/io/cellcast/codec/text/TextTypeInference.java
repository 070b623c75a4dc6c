package io.cellcast.codec.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.FormatDetector.Confidence;
import io.cellcast.codec.FormatDetector.Match;
import io.cellcast.codec.Type;
import io.cellcast.codec.spelling.NumberTypeInference;
import io.cellcast.codec.spelling.TimeText;
import java.util.List;
import java.util.regex.Pattern;

/** Infers the type of a field from its values as text. */
final class TextTypeInference {
  private static final Pattern BOOLEAN = Pattern.compile("true|false", Pattern.CASE_INSENSITIVE);

  /** Stricter than the parser, which also accepts an identifier such as {@code 1234-5-6}. */
  private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d{2}-\\d{2}");

  private static final Pattern ISO_TIMESTAMP = Pattern.compile(ISO_DATE.pattern() + "([T ].+)?");

  private TextTypeInference() {}

  static Match inferType(Binding binding, List<String> values) {
    if (values.isEmpty()) {
      return createMatch(Type.STRING, "text");
    }
    if (values.stream().allMatch(BOOLEAN.asMatchPredicate())) {
      return createMatch(Type.BOOLEAN, "booleans as text");
    }
    if (isTime(binding, Type.DATE, ISO_DATE, values)) {
      return createMatch(Type.DATE, "dates as text");
    }
    if (isTime(binding, Type.TIMESTAMP, ISO_TIMESTAMP, values)) {
      return createMatch(Type.TIMESTAMP, "timestamps as text");
    }
    NumberTypeInference numbers = new NumberTypeInference();
    values.forEach(numbers::addValue);
    return numbers
        .getType()
        .map(
            type ->
                createMatch(
                    type, type.equals(Type.BIGINT) ? "whole numbers as text" : "numbers as text"))
        .orElseGet(() -> createMatch(Type.STRING, "text"));
  }

  private static boolean isTime(
      Binding binding, Type type, Pattern isoSyntax, List<String> values) {
    TimeText parser = new TimeText(binding, type, TimeText.Style.SQL);
    if (!parser.hasPattern() && !values.stream().allMatch(isoSyntax.asMatchPredicate())) {
      return false;
    }
    try {
      for (String value : values) {
        byte[] text = value.getBytes(UTF_8);
        parser.parse(text, 0, text.length);
      }
      return true;
    } catch (BadCellException e) {
      return false;
    }
  }

  private static Match createMatch(Type type, String evidence) {
    return new Match(type, Confidence.MEDIUM, evidence);
  }
}
