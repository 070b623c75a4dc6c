package io.cellcast.mapping;

import io.cellcast.codec.Names;
import io.cellcast.spark.compat.CatalystExpressions;
import io.cellcast.spark.compat.IsolatedAnalyzer;
import io.cellcast.spark.compat.ScalaInterop;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * The analyzed option {@code generated.<field>}.
 *
 * @param inputs the key fields that the expression references
 * @param bound the expression over a row of {@code inputs}. Its methods read and cache settings, so
 *     call them only with the fixed ones.
 */
public record KeyExpression(
    String fieldName, String text, List<FieldMapping> inputs, DataType type, Expression bound)
    implements Serializable {
  private static final int MAX_LENGTH = 1000;

  /** Spark's parser expands such a DECIMAL literal before it checks the precision. */
  private static final Pattern LARGE_EXPONENT = Pattern.compile("(?i)[\\d.]e[+-]?\\d{3,}bd\\b");

  /**
   * Analyzes and validates {@code text}.
   *
   * @param declaredType the type to cast the result to; null for a hidden field
   * @param candidates the key fields that are not generated
   */
  static KeyExpression compile(
      String fieldName,
      String text,
      @Nullable DataType declaredType,
      List<FieldMapping> candidates) {
    return translateErrors(
        fieldName,
        text,
        () -> {
          Expression parsed = parse(text);
          List<FieldMapping> inputs =
              listReferences(parsed).map(name -> findInput(name, candidates)).distinct().toList();
          List<Attribute> attributes = inputs.stream().map(KeyExpression::toAttribute).toList();
          Expression resolved = resolveReferences(parsed, inputs, attributes);
          Expression analyzed =
              IsolatedAnalyzer.analyze(
                  declaredType == null ? resolved : createCast(resolved, toPlainType(declaredType)),
                  attributes);
          if (SparkTypeConverter.toCodec(analyzed.dataType()).isNested()) {
            throw new IllegalArgumentException(
                "its type is %s, but a generated field needs a simple type"
                    .formatted(analyzed.dataType().sql()));
          }
          Expression evaluable = new KeyExpressionValidator().toEvaluable(analyzed);
          return new KeyExpression(
              fieldName,
              text,
              inputs,
              analyzed.dataType(),
              CatalystExpressions.bind(evaluable, attributes));
        });
  }

  /** Returns {@code text} with {@code newName} for each field name that {@code isRenamed}. */
  static String renameInput(
      String fieldName, String text, Predicate<String> isRenamed, String newName) {
    StringBuilder renamed = new StringBuilder(text);
    translateErrors(fieldName, text, () -> listReferences(parse(text)))
        .filter(reference -> isRenamed.test(getName(reference)))
        .map(reference -> SourceSpan.of(reference, text))
        .distinct()
        .sorted(Comparator.comparingInt(SourceSpan::start).reversed())
        // Always quoted, since the name may be a keyword.
        .forEach(
            span ->
                renamed.replace(span.start(), span.end(), QuotingUtils.quoteIdentifier(newName)));
    return renamed.toString();
  }

  private static <T> T translateErrors(String fieldName, String text, Supplier<T> action) {
    try {
      return IsolatedAnalyzer.withFixedSettings(action::get);
    } catch (Exception e) { // Scala throws its checked AnalysisException undeclared.
      String reason =
          e instanceof AnalysisException analysis ? analysis.getSimpleMessage() : e.getMessage();
      throw new IllegalArgumentException(
          "Invalid option %s \"%s\": %s"
              .formatted(
                  TableDefinitionFormat.getGeneratedOptionName(fieldName),
                  StringUtils.abbreviate(text, 200),
                  reason),
          e);
    }
  }

  private static Expression parse(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("it is longer than %d characters".formatted(MAX_LENGTH));
    }
    if (LARGE_EXPONENT.matcher(text).find()) {
      throw new IllegalArgumentException(
          "the exponent of a DECIMAL literal has more than two digits");
    }
    Expression parsed = IsolatedAnalyzer.parse(text);
    new KeyExpressionValidator().validateSyntax(parsed, text, 1);
    KeyExpressionSizeLimit.validateLength(parsed);
    return parsed;
  }

  private static Stream<UnresolvedAttribute> listReferences(Expression node) {
    return node instanceof UnresolvedAttribute reference
        ? Stream.of(reference)
        : CatalystExpressions.getChildren(node).stream().flatMap(KeyExpression::listReferences);
  }

  private static String getName(UnresolvedAttribute reference) {
    return String.join(".", ScalaInterop.getList(reference, "nameParts", String.class));
  }

  private static FieldMapping findInput(UnresolvedAttribute reference, List<FieldMapping> fields) {
    List<String> names = fields.stream().map(FieldMapping::name).toList();
    int index = Names.indexOf(getName(reference), names);
    if (index < 0) {
      throw new IllegalArgumentException(
          "'%s' is not among the fields of rowkey that are not generated, which are %s"
              .formatted(getName(reference), names));
    }
    return fields.get(index);
  }

  /** Leaves the analyzer no name that it could resolve to a variable or a function. */
  private static Expression resolveReferences(
      Expression node, List<FieldMapping> inputs, List<Attribute> attributes) {
    return node instanceof UnresolvedAttribute reference
        ? attributes.get(inputs.indexOf(findInput(reference, inputs)))
        : node.mapChildren(child -> resolveReferences(child, inputs, attributes));
  }

  private static Attribute toAttribute(FieldMapping field) {
    return DataTypeUtils.toAttribute(
        DataTypes.createStructField(field.name(), toPlainType(field.type()), true));
  }

  /** Removes a string type's length and collation. */
  private static DataType toPlainType(DataType type) {
    return SparkTypeConverter.toSpark(SparkTypeConverter.toCodec(type));
  }

  private static Expression createCast(Expression value, DataType type) {
    return new Cast(value, type, Option.apply("UTC"), EvalMode.LEGACY());
  }

  /** Returns a function from a row of {@code inputs} to the field's value, for one thread. */
  public Function<InternalRow, @Nullable Object> createEvaluator() {
    return createEvaluator(bound);
  }

  private static Function<InternalRow, @Nullable Object> createEvaluator(Expression shared) {
    // Some expressions cache a pattern or a formatter without synchronization.
    Expression copy =
        IsolatedAnalyzer.withFixedSettings(
            () -> (Expression) SerializationUtils.clone((Serializable) shared));
    return row -> IsolatedAnalyzer.withFixedSettings(() -> copy.eval(row));
  }

  /**
   * If the inputs affect the result only through one {@code pmod(x, n)} of integers, with n up to
   * {@code maxCount}, returns a supplier of the result for each remainder and for NULL.
   */
  public Optional<List<Supplier<@Nullable Object>>> listPossibleValues(int maxCount) {
    return IsolatedAnalyzer.withFixedSettings(() -> listValuesOfPmod(maxCount));
  }

  private Optional<List<Supplier<@Nullable Object>>> listValuesOfPmod(int maxCount) {
    Pmod pmod = findPmod(bound);
    long modulus =
        pmod != null
                && createEvaluator(pmod.right()).apply(InternalRow.empty()) instanceof Number number
            ? number.longValue()
            : 0;
    if (pmod == null || modulus < 1 || modulus > maxCount) {
      return Optional.empty();
    }
    Expression remainder =
        createCast(new BoundReference(0, DataTypes.LongType, true), pmod.dataType());
    Function<InternalRow, @Nullable Object> evaluator =
        createEvaluator(replaceNode(bound, pmod, remainder));
    List<Supplier<@Nullable Object>> values = new ArrayList<>();
    values.add(() -> evaluator.apply(new GenericInternalRow(1)));
    LongStream.range(0, modulus)
        .forEach(
            value ->
                values.add(() -> evaluator.apply(new GenericInternalRow(new Object[] {value}))));
    return Optional.of(values);
  }

  private static @Nullable Pmod findPmod(Expression node) {
    if (node instanceof Pmod pmod
        && pmod.right().foldable()
        && pmod.dataType() instanceof IntegralType) {
      return pmod;
    }
    List<Expression> variableChildren =
        CatalystExpressions.getChildren(node).stream().filter(child -> !child.foldable()).toList();
    return variableChildren.size() == 1 ? findPmod(variableChildren.get(0)) : null;
  }

  private static Expression replaceNode(
      Expression node, Expression target, Expression replacement) {
    return node.equals(target)
        ? replacement
        : node.mapChildren(child -> replaceNode(child, target, replacement));
  }

  /** The option and its value, for messages. */
  @Override
  public String toString() {
    return TableDefinitionFormat.getGeneratedOptionName(fieldName) + " \"" + text + "\"";
  }
}
