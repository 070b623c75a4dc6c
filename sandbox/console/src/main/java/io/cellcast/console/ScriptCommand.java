package io.cellcast.console;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * One command of a script. A script reads like a terminal session:
 *
 * <pre>
 * # A comment.
 * hbase&gt; put 'pets', 'rex', 'cf:age', '3'
 * sql&gt; SELECT age
 *      FROM pets;
 * |age|
 * |  3|
 * sql&gt; SELECT name FROM pets;
 * error: some words of the message
 * sql&gt; EXPLAIN SELECT age FROM pets;
 * ... a part of the output ...
 * </pre>
 *
 * @param comment the comment lines before the command, each with its line terminator
 * @param expected the expected output, from the lines after the command
 */
public record ScriptCommand(String comment, Interpreter interpreter, String text, String expected) {
  static final String ERROR_PREFIX = "error: ";
  private static final String ELLIPSIS = "...";

  /** The interpreter that runs a command. Scripts have no syntax for Java and Scala. */
  public enum Interpreter {
    HBASE("hbase> "),
    SQL("sql> "),
    JAVA("java> "),
    SCALA("scala> ");

    final String prompt;

    Interpreter(String prompt) {
      this.prompt = prompt;
    }
  }

  public static List<ScriptCommand> parse(String script) {
    List<ScriptCommand> commands = new ArrayList<>();
    StringBuilder comment = new StringBuilder();
    for (Iterator<String> lines = script.lines().iterator(); lines.hasNext(); ) {
      String line = lines.next();
      if (line.startsWith("#")) {
        comment.append(line).append('\n');
      } else if (line.startsWith(Interpreter.HBASE.prompt)
          || line.startsWith(Interpreter.SQL.prompt)) {
        commands.add(parseCommand(comment.toString(), line, lines));
        comment.setLength(0);
      } else if (!line.isBlank()) {
        if (commands.isEmpty()) {
          throw new IllegalArgumentException("Expected output precedes the first command: " + line);
        }
        ScriptCommand last = commands.remove(commands.size() - 1);
        commands.add(
            new ScriptCommand(
                last.comment, last.interpreter, last.text, last.expected + line + "\n"));
      }
    }
    return commands;
  }

  private static ScriptCommand parseCommand(
      String comment, String firstLine, Iterator<String> lines) {
    Interpreter interpreter =
        firstLine.startsWith(Interpreter.SQL.prompt) ? Interpreter.SQL : Interpreter.HBASE;
    String text = firstLine.substring(interpreter.prompt.length()).strip();
    while (interpreter == Interpreter.SQL && !text.endsWith(";")) {
      if (!lines.hasNext()) {
        throw new IllegalArgumentException(
            "SQL statement has no terminating semicolon: " + firstLine);
      }
      text += "\n" + lines.next().stripTrailing();
    }
    return new ScriptCommand(comment, interpreter, text, "");
  }

  /**
   * Returns whether {@code output} matches {@code expected}, ignoring table borders and padding.
   */
  public boolean matchesOutput(String output) {
    if (expected.startsWith(ERROR_PREFIX)) {
      return output.startsWith(ERROR_PREFIX)
          && expected.substring(ERROR_PREFIX.length()).lines().allMatch(output::contains);
    }
    if (expected.startsWith(ELLIPSIS)) {
      return expected.lines().allMatch(part -> output.contains(part.replace(ELLIPSIS, "").strip()));
    }
    return normalizeTable(output).equals(normalizeTable(expected));
  }

  private static String normalizeTable(String table) {
    return table
        .lines()
        .map(line -> line.strip().replaceAll(" *\\| *", "|"))
        .filter(line -> !line.matches("(\\+[-+]*\\+)?"))
        .collect(joining("\n"));
  }
}
