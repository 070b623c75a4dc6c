package io.cellcast.benchmarks;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Converts enum constants to and from command-line arguments: {@code SCAN_2} is {@code scan-2}. */
public final class EnumArgumentParser {
  private EnumArgumentParser() {}

  public static String toArgument(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static String listArguments(Class<? extends Enum<?>> type) {
    return Stream.of(type.getEnumConstants())
        .map(EnumArgumentParser::toArgument)
        .collect(Collectors.joining(" "));
  }

  public static <E extends Enum<E>> E parseConstant(Class<E> type, String argument) {
    return Stream.of(type.getEnumConstants())
        .filter(constant -> toArgument(constant).equalsIgnoreCase(argument))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("Unknown argument '" + argument + "'"));
  }
}
