package io.cellcast.pushdown;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Generates queries on {@code table}, with {@code $T} as the placeholder for its name. */
record RandomQueryGenerator(Random random, RandomTable table) {
  private static final List<String> SORT_ORDERS =
      List.of(" ASC", " DESC", " ASC", " DESC", " ASC NULLS LAST", " DESC NULLS FIRST");

  String generateQuery() {
    String where = random.nextInt(8) == 0 ? "" : " WHERE " + generateCondition(random.nextInt(4));
    return switch (random.nextInt(10)) {
      case 0 -> "SELECT count(*) FROM $T" + where;
      case 1 ->
          "SELECT count(*) FROM (SELECT * FROM $T"
              + where
              + " LIMIT "
              + (1 + random.nextInt(20))
              + ")";
      case 2, 3 -> generateTopNQuery();
      case 4, 5 -> generateKeyAggregate();
      default -> "SELECT " + String.join(", ", pickFields()) + " FROM $T" + where;
    };
  }

  /** Projects only the sort keys and normalizes -0.0, so that ties do not affect the result. */
  private String generateTopNQuery() {
    List<String> keys = table.keyFields;
    int startIndex = random.nextInt(keys.size());
    List<String> sortKeys =
        keys.subList(startIndex, startIndex + 1 + random.nextInt(keys.size() - startIndex));
    List<String> conditions =
        new ArrayList<>(
            List.of(random.nextBoolean() ? "true" : generatePredicate(pickRandom(keys))));
    keys.subList(0, startIndex)
        .forEach(
            key ->
                conditions.add(
                    "(%s IN (%s)%s)"
                        .formatted(
                            key,
                            generateLiterals(key, 2),
                            pickRandom(List.of("", " OR " + key + " IS NULL")))));
    return "SELECT %s FROM (SELECT * FROM $T WHERE %s ORDER BY %s LIMIT %d)"
        .formatted(
            sortKeys.stream()
                .map(
                    key ->
                        table.fields.get(key).type().matches("FLOAT|DOUBLE") ? key + " + 0D" : key)
                .collect(joining(", ")),
            String.join(" AND ", conditions),
            sortKeys.stream().map(key -> key + pickRandom(SORT_ORDERS)).collect(joining(", ")),
            1 + random.nextInt(6));
  }

  /** Adds 0 to floating-point extremes, because either zero can be the minimum. */
  private String generateKeyAggregate() {
    List<String> groupKeys = table.keyFields.subList(0, random.nextInt(table.keyFields.size()));
    List<String> columns = new ArrayList<>(groupKeys);
    for (int i = random.nextInt(3); i > 0 || columns.isEmpty(); i--) {
      String key = pickRandom(table.keyFields);
      columns.add(
          pickRandom(List.of("min(", "max(", "min(", "max(", "count(DISTINCT "))
              + key
              + (table.fields.get(key).type().matches("FLOAT|DOUBLE") ? ") + 0D" : ")"));
    }
    return "SELECT %s FROM $T WHERE %s GROUP BY ALL"
        .formatted(
            String.join(", ", columns),
            random.nextBoolean() ? "true" : generatePredicate(pickRandom(table.keyFields)));
  }

  private List<String> pickFields() {
    List<String> names = new ArrayList<>(table.fields.keySet());
    Collections.shuffle(names, random);
    return names.subList(0, 1 + random.nextInt(random.nextBoolean() ? 2 : names.size()));
  }

  String generateCondition(int depth) {
    if (depth == 0) {
      return random.nextInt(25) == 0
          ? "_rowkey "
              + pickRandom(List.of("<", ">="))
              + pickRandom(List.of(" X'61'", " X'80'", " X'0000'", " X''"))
          : generatePredicate(
              random.nextBoolean()
                  ? pickRandom(table.keyFields)
                  : pickRandom(List.copyOf(table.fields.keySet())));
    }
    String joined =
        "("
            + generateCondition(depth - 1)
            + pickRandom(List.of(" AND ", " OR "))
            + generateCondition(random.nextInt(depth))
            + ")";
    return random.nextInt(5) == 0 ? "NOT " + joined : joined;
  }

  private String generatePredicate(String field) {
    boolean isString = table.fields.get(field).type().equals("STRING");
    String not = random.nextInt(4) == 0 ? " NOT" : "";
    return switch (random.nextInt(isString ? 10 : 8)) {
      case 0 -> field + " IS" + not + " NULL";
      case 1 ->
          field
              + not
              + " IN ("
              + generateLiterals(field, 1 + random.nextInt(4))
              + (random.nextInt(6) == 0 ? ", NULL)" : ")");
      case 2 ->
          field
              + not
              + " BETWEEN "
              + generateLiterals(field, 1)
              + " AND "
              + generateLiterals(field, 1);
      case 3 -> generateLiterals(field, 1) + pickRandom(List.of(" < ", " >= ", " = ")) + field;
      case 4 -> field + " = " + generateLiterals(field, 1);
      case 8, 9 -> not + " startswith(" + field + ", " + generateLiterals(field, 1) + ")";
      default ->
          not
              + " "
              + field
              + pickRandom(List.of(" <> ", " <=> ", " < ", " <= ", " > ", " >= "))
              + generateLiterals(field, 1);
    };
  }

  private String generateLiterals(String field, int count) {
    return Stream.generate(() -> table.fields.get(field).pickLiteral(random))
        .limit(count)
        .collect(joining(", "));
  }

  private <T> T pickRandom(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
