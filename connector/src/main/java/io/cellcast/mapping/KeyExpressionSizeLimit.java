package io.cellcast.mapping;

import io.cellcast.spark.compat.CatalystExpressions;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DecimalType;

/**
 * Bounds the intermediate values of a parsed key expression, linearly in the length of its inputs.
 * It precedes analysis, which already evaluates some constant arguments.
 */
final class KeyExpressionSizeLimit {
  private static final int NOMINAL_INPUT_LENGTH = 100;
  private static final int MAX_SCALAR_LENGTH = 64;
  private static final int MAX_DIGEST_LENGTH = 128;
  private static final int MAX_CHARACTER_LENGTH = 4;

  /** The start of a java.util.Formatter specifier: its argument index, flags and width. */
  private static final Pattern FORMAT_WIDTH = Pattern.compile("%(?:\\d+\\$)?[-#+ 0,(<]*(\\d*)");

  private KeyExpressionSizeLimit() {}

  /**
   * Returns an upper bound of the length of {@code node}'s value, or throws if that is too large.
   */
  static double validateLength(Expression node) {
    if (node instanceof UnresolvedAttribute) {
      return NOMINAL_INPUT_LENGTH;
    }
    if (node instanceof Literal literal) {
      return literal.value() instanceof byte[] bytes
          ? bytes.length
          : String.valueOf(literal.value()).length();
    }
    List<Expression> arguments = CatalystExpressions.getChildren(node);
    double[] lengths =
        arguments.stream().mapToDouble(KeyExpressionSizeLimit::validateLength).toArray();
    double length =
        node instanceof UnresolvedFunction function && lengths.length > 0
            ? estimateCallLength(
                KeyExpressionValidator.getFunctionName(function), arguments, lengths)
            : DoubleStream.of(lengths).sum();
    if (length > HConstants.MAX_ROW_LENGTH) {
      throw new IllegalArgumentException(
          "for key fields of %d bytes, an intermediate value could exceed the row key limit of %d bytes"
              .formatted(NOMINAL_INPUT_LENGTH, HConstants.MAX_ROW_LENGTH));
    }
    return Math.max(length, MAX_SCALAR_LENGTH);
  }

  private static double estimateCallLength(
      String name, List<Expression> arguments, double[] lengths) {
    double totalLength = DoubleStream.of(lengths).sum();
    return switch (name) {
      case "crc32", "hash", "md5", "sha", "sha1", "sha2", "xxhash64" -> MAX_DIGEST_LENGTH;
      case "base64", "hex" -> 2 * totalLength;
      case "decode", "encode", "lcase", "lower", "translate", "ucase", "upper" ->
          MAX_CHARACTER_LENGTH * totalLength;
      // One letter of a pattern can print ten digits.
      case "date_format", "from_unixtime" -> 10 * lengths[lengths.length - 1];
      case "concat_ws" -> totalLength + lengths[0] * lengths.length;
      case "lpad", "rpad" -> MAX_CHARACTER_LENGTH * getIntegerLiteral(name, arguments, "length");
      case "replace" -> {
        if (lengths.length < 3) {
          yield lengths[0];
        }
        requireLiteral(name, arguments.get(2), "replacement");
        yield lengths[0] * Math.max(1, lengths[2]);
      }
      case "format_string", "printf" ->
          FORMAT_WIDTH
                  .matcher(String.valueOf(requireLiteral(name, arguments.get(0), "format").value()))
                  .results()
                  .mapToDouble(specifier -> parseWidth(specifier) + totalLength)
                  .sum()
              + lengths[0];
      case "bround", "ceil", "ceiling", "floor", "round" -> {
        // Rounding computes that power of ten.
        if (getIntegerLiteral(name, arguments, "scale") > DecimalType.MAX_SCALE()) {
          throw new IllegalArgumentException(
              "the scale of %1$s must be from -%2$d to %2$d"
                  .formatted(name, DecimalType.MAX_SCALE()));
        }
        yield MAX_SCALAR_LENGTH;
      }
      default -> totalLength;
    };
  }

  private static double parseWidth(MatchResult specifier) {
    return Double.parseDouble("0" + specifier.group(1));
  }

  /** Returns the absolute value of the second argument, or 0 if there is none. */
  private static double getIntegerLiteral(String name, List<Expression> arguments, String role) {
    if (arguments.size() < 2) {
      return 0;
    }
    if (requireLiteral(name, arguments.get(1), role).value() instanceof Number number) {
      return Math.abs(number.doubleValue());
    }
    throw new IllegalArgumentException("the %s of %s must be an integer".formatted(role, name));
  }

  private static Literal requireLiteral(String name, Expression argument, String role) {
    if (argument instanceof Literal literal) {
      return literal;
    }
    throw new IllegalArgumentException("the %s of %s must be a literal".formatted(role, name));
  }
}
