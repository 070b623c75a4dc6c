package io.cellcast.bundle;

import io.cellcast.console.ScriptCommand;
import io.cellcast.console.ScriptCommand.Interpreter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Parses the code blocks of a Markdown page into commands. */
final class ManualPage {
  /** A code block, and the {@code text} block with its output if one follows directly. */
  private static final Pattern CODE_BLOCK =
      Pattern.compile("(?s)```(\\w+)\\R(.*?)```(?:\\s*```text\\R(.*?)```)?");

  private ManualPage() {}

  /** Returns the commands of the blocks in one of {@code languages}, in the order of the page. */
  static List<ScriptCommand> parseCommands(Path page, List<String> languages) throws IOException {
    List<ScriptCommand> commands = new ArrayList<>();
    for (MatchResult block : CODE_BLOCK.matcher(Files.readString(page)).results().toList()) {
      if (languages.contains(block.group(1))) {
        String expected = Objects.requireNonNullElse(block.group(3), "");
        commands.addAll(parseBlock(block.group(1), block.group(2), expected));
      }
    }
    return commands;
  }

  private static List<ScriptCommand> parseBlock(String language, String code, String expected) {
    return switch (language) {
      case "console" -> ScriptCommand.parse(code);
      case "sql" -> ScriptCommand.parse(code.replaceAll("(\\A|;\\R)(?=\\S)", "$1sql> ") + expected);
      case "java" -> List.of(new ScriptCommand("", Interpreter.JAVA, code, expected));
      case "scala" -> List.of(new ScriptCommand("", Interpreter.SCALA, code, expected));
      default -> throw new IllegalArgumentException("No interpreter for language " + language);
    };
  }
}
