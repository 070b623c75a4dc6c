package io.cellcast.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SQLConf$;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyExpressionTest {
  private static final List<FieldMapping> FIELDS =
      List.of(
          createField("id", DataTypes.StringType),
          createField("n", DataTypes.IntegerType),
          createField("at", DataTypes.TimestampType));
  private static final Map<String, Object> VALUES =
      Map.of(
          "id",
          UTF8String.fromString("u1001"),
          "n",
          Integer.MAX_VALUE,
          "at",
          Instant.parse("2024-12-31T23:30:00Z").toEpochMilli() * 1000);

  /** Stored row keys depend on these values. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '"',
      textBlock =
          """
      substr(md5(id), 1, 4) => 4b84
      SUBSTRING(MD5(`ID`) FROM 1 FOR 4) => 4b84
      left(md5(id), 2) || right(id, 2) => 4b01
      reverse(upper(id)) => 1001U
      n + 1 => -2147483648
      cast(n AS TINYINT) => -1
      hex(cast(n AS BINARY)) => 7FFFFFFF
      lpad(pmod(n, 16), 3, '0') => 015
      format_string('%04d', n % 100) => 0047
      date_format(at, 'yyyyMMddHH') => 2024123123
      string(at) => 2024-12-31 23:30:00
      datediff(to_date(at), DATE '2024-12-01') => 30
      extract(HOUR FROM at - INTERVAL 1 HOUR) => 22
      year(from_utc_timestamp(at, 'Asia/Tokyo')) => 2025
      unix_timestamp(to_timestamp('1970-01-02', 'yyyy-MM-dd')) => 86400
      CASE WHEN n BETWEEN 1 AND 5 OR startswith(id, 'x') THEN 'a' ELSE trim(' b ') END => b
      split_part(id, '0', 1) || replace(replace(id, '0', '--'), 'u') => u11----1
      hex(encode(lower(concat_ws('|', id, id, id)), 'UTF-8')) IS NULL => false
      nvl(upper(if(n = 0, id, NULL)), 'none') => none
      round(int(substr(id, 2)), -2) => 1000
      nvl(int(id), 7) => 7
      base64(encode(id, 'UTF-8')) => dTEwMDE=
      """)
  void evaluatesIndependentlyOfSessionSettings(String text, String expected) {
    SQLConf settings = new SQLConf();
    settings.setConfString("spark.sql.session.timeZone", "Asia/Tokyo");
    settings.setConfString("spark.sql.ansi.enabled", "true");
    settings.setConfString("spark.sql.caseSensitive", "true");
    settings.setConfString("spark.sql.timestampType", "TIMESTAMP_NTZ");
    assertThat(evaluate(text)).isEqualTo(expected);
    assertThat(SQLConf$.MODULE$.withExistingConf(settings, () -> evaluate(text)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '"',
      textBlock =
          """
      reflect('java.lang.Math', 'abs', n) => function reflect is not
      java_method('java.lang.Math', 'abs', n) => function java_method is not
      try_reflect('java.lang.Math', 'abs', n) => function try_reflect is not
      md5(my_udf(id)) => function my_udf is not
      default.md5(id) => function default.md5 is not
      mdd5(id) => Did you mean 'md5'
      rand() => function rand is not
      version() => function version is not
      current_user() => function current_user is not
      current_date => 'current_date' is not among the fields
      unix_timestamp() => current time
      DATE 'today' => must start with a year
      TIMESTAMP '12:00:00' => must start with a year
      cast(id AS TIMESTAMP) => current date
      (SELECT 1) => subquery
      n IN (SELECT 1) => subquery
      IDENTIFIER('id') => only key fields
      md5(id) AS h => alias
      md5(other) => 'other' is not among the fields
      md5(n) => BINARY
      md5(id => Syntax error
      string(n / 2) => Java version
      format_string('%tY', n) => without %t
      format_string('%s', binary(id)) => integer or STRING
      lpad(id, n, 'x') => must be a literal
      cast(NULL AS ARRAY<INT>) => simple type
      string(cast(NULL AS ARRAY<INT>)) => casts ARRAY<INT> to STRING
      split(id, '0') => no time limit
      regexp_extract(id, '(0+)') => no time limit
      id NOT LIKE '%a%b' => no time limit
      id RLIKE 'a' => no time limit
      cast(id AS DECIMAL) => no time limit
      1e99999999BD => exponent
      round(n, -99999999) => from -38 to 38
      replace(id, 'u', id) => must be a literal
      replace(replace(replace(id, 'a', 'aaaaaaaa'), 'a', 'aaaaaaaa'), 'a', 'aaaaaaaa') => could exceed
      hex(hex(hex(hex(hex(hex(hex(hex(hex(id))))))))) => could exceed
      lpad(id, 40000, 'x') => could exceed
      format_string('%1$0999999999d', n) => could exceed
      date_part(format_string('%999999999d', 1), at) => could exceed
      """)
  void rejectsInvalidExpressions(String text, String message) {
    assertThatThrownBy(() -> compile(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("generated.h", text, message);
  }

  @Test
  void caseConversionIgnoresDefaultLocale() {
    Locale original = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("tr"));
    try {
      assertThat(evaluate("upper('éi') || lcase('ÉI')")).isEqualTo("ÉIéi");
    } finally {
      Locale.setDefault(original);
    }
  }

  @Test
  void decimalTypeIgnoresSessionSettings() {
    SQLConf settings = new SQLConf();
    settings.setConfString("spark.sql.decimalOperations.allowPrecisionLoss", "false");
    String text = "cast(n AS DECIMAL(38,18)) * cast(2 AS DECIMAL(38,18))";
    assertThat(
            SQLConf$.MODULE$.withExistingConf(
                settings, () -> compile(text).type().sql() + " " + evaluate(text)))
        .isEqualTo("DECIMAL(38,6) 4294967294.000000");
  }

  @Test
  void limitsLengthNestingAndExpansion() {
    assertThatThrownBy(() -> compile("n" + " + 1".repeat(300)))
        .hasMessageContaining("1000 characters");
    assertThatThrownBy(() -> compile("hex(".repeat(100) + "id" + ")".repeat(100)))
        .hasMessageContaining("24 levels");
    assertThatThrownBy(() -> compile("right(".repeat(20) + "id" + ", 2)".repeat(20)))
        .hasMessageContaining("1000 operations");
  }

  @Test
  void listsValuesOnlyOfPmod() {
    assertThat(
            compile("concat('b', pmod(hash(id, n), 1 + 2))")
                .listPossibleValues(3)
                .orElseThrow()
                .stream()
                .map(Supplier::get)
                .map(String::valueOf))
        .containsExactly("null", "b0", "b1", "b2");
    for (String text :
        List.of(
            "pmod(n, 4)", "pmod(n, -2)", "pmod(n, 2) + n", "pmod(2, n)", "pmod(id, 2)", "n % 2")) {
      assertThat(compile(text).listPossibleValues(3)).as(text).isEmpty();
    }
  }

  @Test
  void renamesOnlyReferences() {
    assertThat(
            KeyExpression.renameInput(
                "h", "concat('😀id', ID, hex(`id`), n) /* id */", "id"::equalsIgnoreCase, "a`b"))
        .isEqualTo("concat('😀id', `a``b`, hex(`a``b`), n) /* id */");
  }

  @Test
  void allowedFunctionsExistAndAreDocumented() throws IOException {
    String page = Files.readString(Path.of("../docs/generated-keys.md"));
    // BETWEEN is a function only in Spark 4.
    assertThat(KeyExpressionValidator.FUNCTIONS)
        .filteredOn(name -> !name.equals("between"))
        .allMatch(
            name ->
                FunctionRegistry$.MODULE$.builtin().functionExists(new FunctionIdentifier(name)))
        .allMatch(name -> page.contains("`" + name + "`"));
  }

  private static String evaluate(String text) {
    KeyExpression expression = compile(text);
    Object[] inputs = expression.inputs().stream().map(field -> VALUES.get(field.name())).toArray();
    return String.valueOf(expression.createEvaluator().apply(new GenericInternalRow(inputs)));
  }

  private static KeyExpression compile(String text) {
    return KeyExpression.compile("h", text, null, FIELDS);
  }

  private static FieldMapping createField(String name, DataType type) {
    return FieldMapping.ofDefaultCodec(name, type, new FieldLocation.RowKeyPart(0));
  }
}
