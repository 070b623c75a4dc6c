package io.cellcast.pushdown;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Generates joins of a random table, named {@code $T}, with the view {@code probe}. */
record RandomJoins(Random random, RandomTable table) {
  private static final List<String> JOIN_TYPES =
      List.of("INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI");

  /** The probe rows: stored keys with duplicates, NULLs, and values that no key has or can hold. */
  String createProbeQuery() {
    String storedKeys =
        Stream.concat(table.keyFields.stream(), Stream.of("_rowkey")).collect(joining(", "));
    Stream<String> stored =
        Stream.of(3, 5)
            .map(
                modulus ->
                    "SELECT %s FROM expected WHERE crc32(_rowkey) %% %d = 0"
                        .formatted(storedKeys, modulus));
    Stream<String> generated =
        Stream.generate(
                () ->
                    table.keyFields.stream()
                        .map(this::createProbeValue)
                        .collect(joining(", ", "SELECT ", ", X'61'")))
            .limit(6);
    return "SELECT *, int(crc32(_rowkey) % 7) AS n FROM ("
        + Stream.concat(stored, generated).collect(joining(" UNION ALL "))
        + ")";
  }

  private String createProbeValue(String field) {
    FieldFixture fixture = table.fields.get(field);
    return "try_cast(%s AS %s)"
        .formatted(random.nextInt(5) == 0 ? "NULL" : fixture.pickLiteral(random), fixture.type());
  }

  String generateQuery() {
    RandomQueryGenerator queries = new RandomQueryGenerator(random, table);
    String target =
        random.nextInt(3) == 0
            ? "$T t"
            : "(SELECT * FROM $T WHERE %s) t"
                .formatted(
                    random.nextBoolean() ? "true" : queries.generateCondition(random.nextInt(2)));
    String condition = createCondition();
    String column = "t." + pick(List.copyOf(table.fields.keySet()));
    return switch (random.nextInt(10)) {
      case 0 ->
          "SELECT %s FROM %s WHERE EXISTS (SELECT 1 FROM probe p WHERE %s)"
              .formatted(column, target, condition);
      case 1 ->
          "SELECT p.n FROM probe p WHERE p.n = 1 OR EXISTS (SELECT 1 FROM %s WHERE %s)"
              .formatted(target, condition);
      case 2 ->
          "SELECT %s FROM %s WHERE t.k0 %s (SELECT k0 FROM probe)"
              .formatted(column, target, pick(List.of("IN", "IN", "NOT IN")));
      default -> {
        String type = pick(JOIN_TYPES);
        boolean isTableLeft = random.nextBoolean();
        String columns =
            !type.startsWith("LEFT ") ? column + ", p.n, p.k0" : isTableLeft ? column : "p.n, p.k0";
        yield "SELECT %s FROM %s %s JOIN %s ON %s"
            .formatted(
                columns,
                isTableLeft ? target : "probe p",
                type,
                isTableLeft ? "probe p" : target,
                condition);
      }
    };
  }

  private String createCondition() {
    List<String> conjuncts = new ArrayList<>();
    if (random.nextInt(10) == 0) {
      conjuncts.add("t._rowkey = p._rowkey");
    } else {
      List<String> fields =
          table.keyFields.subList(
              0,
              random.nextBoolean()
                  ? table.keyFields.size()
                  : 1 + random.nextInt(table.keyFields.size()));
      for (String field : fields) {
        FieldFixture fixture = table.fields.get(field);
        boolean isLiteral = fields.indexOf(field) < fields.size() - 1 && random.nextInt(5) == 0;
        conjuncts.add(
            isLiteral
                ? "t.%s IN (%s, %s)"
                    .formatted(field, fixture.pickLiteral(random), fixture.pickLiteral(random))
                : "t.%s %s %s"
                    .formatted(field, random.nextInt(6) == 0 ? "<=>" : "=", createProbeKey(field)));
      }
    }
    if (random.nextInt(3) == 0) {
      conjuncts.add(
          pick(List.of("p.n > 2", "p.n <> length(t._rowkey)", "(t.c0 IS NULL OR p.n < 3)")));
    }
    return String.join(" AND ", conjuncts);
  }

  /** A wider type makes Spark cast the table's key, and has values that the key cannot hold. */
  private String createProbeKey(String field) {
    if (!table.fields.get(field).type().matches(".*INT") || random.nextBoolean()) {
      return "p." + field;
    }
    return "cast(p.%s AS DECIMAL(30,2)) + %s"
        .formatted(field, pick(List.of("0", "if(p.n = 0, 0.25, 0)", "if(p.n = 0, 4294967296, 0)")));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
