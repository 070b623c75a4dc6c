package io.cellcast.spark.v1;

import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import io.cellcast.spark.read.HBaseScanBuilder;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;

/** Converts V1 filters to V2 predicates, so that both APIs share one pushdown. */
final class V1FilterTranslator {
  private static final int REPLACEMENT_CHARACTER = 0xFFFD;
  private static final long FIRST_EXACT_DAY = LocalDate.of(1900, 1, 2).toEpochDay();

  private final IdentityHashMap<Predicate, Filter> filtersByPredicate = new IdentityHashMap<>();
  private final List<Predicate> predicates = new ArrayList<>();
  private final List<Filter> untranslated = new ArrayList<>();

  V1FilterTranslator(Filter[] filters, TableMapping mapping) {
    for (Filter filter : filters) {
      Predicate predicate =
          Stream.of(filter.references()).allMatch(name -> isTranslatable(name, mapping))
              ? filter.toV2()
              : null;
      if (predicate != null && !hasLossyLiteral(predicate)) {
        predicates.add(predicate);
        filtersByPredicate.put(predicate, filter);
      } else {
        untranslated.add(filter);
      }
    }
  }

  /** {@link Filter#toV2} parses column names again, which can change them, and drops collations. */
  private static boolean isTranslatable(String name, TableMapping mapping) {
    return name.matches("[\\p{L}\\p{N}_]+")
        && mapping
            .findField(name)
            .map(FieldMapping::type)
            .filter(type -> !(type instanceof StringType) || type.equals(DataTypes.StringType))
            .isPresent();
  }

  /**
   * A V1 filter's values were converted to Java objects. That replaces invalid UTF-8, and shifts
   * the dates and local times that do not exist in Java's hybrid calendar.
   */
  private static boolean hasLossyLiteral(Expression expression) {
    if (!(expression instanceof Literal<?> literal)) {
      return Stream.of(expression.children()).anyMatch(V1FilterTranslator::hasLossyLiteral);
    }
    Object value = literal.value();
    return (value instanceof UTF8String text && text.toString().indexOf(REPLACEMENT_CHARACTER) >= 0)
        || (value instanceof Integer days
            && literal.dataType() instanceof DateType
            && days < FIRST_EXACT_DAY)
        || (value instanceof Long micros
            && literal.dataType() instanceof TimestampType
            && TimeUnit.MICROSECONDS.toDays(micros) < FIRST_EXACT_DAY);
  }

  /**
   * Pushes the predicates to {@code scanBuilder}, and returns the filters that Spark must still
   * evaluate.
   */
  Filter[] pushTo(HBaseScanBuilder scanBuilder) {
    Predicate[] residual = scanBuilder.pushPredicates(predicates.toArray(Predicate[]::new));
    return Stream.concat(untranslated.stream(), Stream.of(residual).map(filtersByPredicate::get))
        .toArray(Filter[]::new);
  }
}
