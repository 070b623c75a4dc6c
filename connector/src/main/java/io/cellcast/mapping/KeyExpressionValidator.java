package io.cellcast.mapping;

import io.cellcast.config.NameSuggester;
import io.cellcast.spark.compat.CatalystExpressions;
import io.cellcast.spark.compat.ScalaInterop;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hbase.thirdparty.com.google.common.base.Splitter;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FormatString;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;

/**
 * Restricts the expression of a generated key field to operations whose result depends only on
 * their arguments. Spark's own {@code deterministic} flag does not say that: it is also set for
 * {@code current_user()}, {@code version()} and {@code aes_encrypt}. An instance makes one pass.
 */
final class KeyExpressionValidator {
  private static final int MAX_DEPTH = 24;
  private static final int MAX_NODE_COUNT = 1000;

  /** Listed in docs/generated-keys.md. */
  static final List<String> FUNCTIONS =
      Splitter.on(' ')
          .splitToList(
              "crc32 hash md5 sha sha1 sha2 xxhash64"
                  + " abs bin bit_count bround ceil ceiling conv floor greatest least mod negative"
                  + " pmod round shiftleft shiftright shiftrightunsigned sign"
                  + " ascii base64 btrim char char_length chr concat concat_ws contains decode"
                  + " encode endswith format_string hex instr lcase left length locate"
                  + " lower lpad ltrim octet_length overlay position printf"
                  + " replace reverse right rpad rtrim split_part startswith"
                  + " substr substring substring_index translate trim ucase unbase64 unhex upper"
                  + " add_months date_add date_format date_from_unix_date date_part date_sub"
                  + " date_trunc datediff day dayofmonth dayofweek dayofyear extract from_unixtime"
                  + " from_utc_timestamp hour last_day make_date minute month quarter second"
                  + " timestamp_micros timestamp_millis timestamp_seconds to_date to_timestamp"
                  + " to_unix_timestamp to_utc_timestamp trunc unix_date unix_micros unix_millis"
                  + " unix_seconds unix_timestamp weekday weekofyear year"
                  + " between coalesce if ifnull isnotnull isnull nvl"
                  + " bigint binary boolean date double float int smallint string timestamp tinyint");

  /** The classes that the parser creates for operators and keywords. */
  private static final Set<String> SYNTAX_NODES =
      Set.copyOf(
          Splitter.on(' ')
              .splitToList(
                  "Literal UnresolvedAttribute UnresolvedFunction Cast Add"
                      + " Subtract Multiply Divide IntegralDivide Remainder UnaryMinus UnaryPositive"
                      + " BitwiseAnd BitwiseOr BitwiseXor BitwiseNot EqualTo EqualNullSafe LessThan"
                      + " LessThanOrEqual GreaterThan GreaterThanOrEqual And Or Not IsNull IsNotNull"
                      + " In CaseWhen Concat Substring StringLocate Overlay StringTrim"
                      + " StringTrimLeft StringTrimRight"));

  /** Matching a regular expression, which LIKE also does, can take exponential time. */
  private static final Pattern REGEX_OPERATION =
      Pattern.compile("(?i)[ir]?like(all|any)?|regexp.*|split");

  private static final Pattern ABSOLUTE_DATETIME = Pattern.compile("\\w+\\s*'\\d{4}-[^']*'");

  /** Java formats %t in the JVM's time zone, and %n as its line separator. */
  private static final Pattern PLATFORM_FORMAT = Pattern.compile("%[^a-zA-Z%]*[tTn]");

  private int nodeCount;

  /** Validates the parsed {@code text}, before any function is resolved or evaluated. */
  void validateSyntax(Expression node, String text, int depth) {
    countNode();
    require(depth <= MAX_DEPTH, "it is nested more than %d levels deep".formatted(MAX_DEPTH));
    require(
        !REGEX_OPERATION
            .matcher(
                node instanceof UnresolvedFunction function
                    ? getFunctionName(function)
                    : node.getClass().getSimpleName())
            .matches(),
        "LIKE, split and regular expressions have no time limit: use split_part, substring_index, replace, translate, startswith, endswith or contains");
    require(
        SYNTAX_NODES.contains(node.getClass().getSimpleName()),
        "it may contain only key fields, literals, operators and built-in functions, and no"
            + " subquery, alias, lambda or window");
    List<Expression> children = CatalystExpressions.getChildren(node);
    if (node instanceof UnresolvedFunction function) {
      String name = getFunctionName(function);
      validateFunctionName(name);
      if (name.equals("between") && !children.isEmpty()) {
        // Analysis copies this operand, so it counts twice.
        validateSyntax(children.get(0), text, depth + 1);
      }
    } else if (node instanceof Literal && node.dataType() instanceof DatetimeType) {
      // The parser has already replaced 'now', 'today' and '12:00' by the clock's value.
      require(
          ABSOLUTE_DATETIME.matcher(SourceSpan.of(node, text).extract(text)).matches(),
          "a DATE or TIMESTAMP literal must start with a year, as in DATE '2025-01-31'");
    }
    children.forEach(child -> validateSyntax(child, text, depth + 1));
  }

  static String getFunctionName(UnresolvedFunction function) {
    return String.join(".", ScalaInterop.getList(function, "nameParts", String.class))
        .toLowerCase(Locale.ROOT);
  }

  private static void validateFunctionName(String name) {
    if (!FUNCTIONS.contains(name)) {
      throw new IllegalArgumentException(
          ("function %s is not among the deterministic built-in functions that a key may use, which"
                  + " docs/generated-keys.md lists.%s")
              .formatted(name, NameSuggester.suggestNearest(name, FUNCTIONS)));
    }
  }

  /** Validates an analyzed expression, and expands the nodes that only the optimizer would. */
  Expression toEvaluable(Expression node) {
    if (node instanceof RuntimeReplaceable replaceable) {
      return toEvaluable(replaceable.replacement());
    }
    countNode();
    require(
        node.deterministic() && !node.getClass().getSimpleName().startsWith("Current"),
        "its value depends on the current time");
    if (node instanceof Cast cast) {
      validateCast(cast.child().dataType(), cast.dataType());
    } else if (node instanceof FormatString) {
      List<Expression> arguments = CatalystExpressions.getChildren(node);
      require(
          arguments.get(0) instanceof Literal format
              && !PLATFORM_FORMAT.matcher(String.valueOf(format.value())).find()
              && arguments.stream()
                  .map(Expression::dataType)
                  .allMatch(type -> type instanceof IntegralType || type instanceof StringType),
          "format_string needs a literal format without %t or %n, and integer or STRING arguments");
    } else if (node instanceof Upper || node instanceof Lower) {
      return CatalystExpressions.createCall(
          node instanceof Upper ? CaseConversion.UPPER : CaseConversion.LOWER,
          "convertCase",
          toEvaluable(CatalystExpressions.getChildren(node).get(0)),
          DataTypes.StringType,
          /* isNullable= */ true);
    }
    return node.mapChildren(this::toEvaluable);
  }

  private static void validateCast(DataType source, DataType target) {
    if (target instanceof StringType) {
      require(target.equals(DataTypes.StringType), "a cast cannot specify a collation");
      require(
          !source.equals(DataTypes.DoubleType) && !source.equals(DataTypes.FloatType),
          "the text of a FLOAT or DOUBLE depends on the Java version: cast it to an integer or"
              + " DECIMAL type first");
      require(
          source instanceof AtomicType || source.equals(DataTypes.NullType),
          "it casts %s to STRING".formatted(source.sql()));
    }
    require(
        !(source instanceof StringType && target.equals(DataTypes.TimestampType)),
        "a cast of STRING to TIMESTAMP can depend on the current date: use to_timestamp with a"
            + " format");
    // Spark computes the power of ten of the text's exponent, however large.
    require(
        !(source instanceof StringType && target instanceof DecimalType),
        "a cast of STRING to DECIMAL has no time limit: cast it to BIGINT or DOUBLE first");
  }

  private void countNode() {
    require(
        ++nodeCount <= MAX_NODE_COUNT,
        "it expands to more than %d operations".formatted(MAX_NODE_COUNT));
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }
}
