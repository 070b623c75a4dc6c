package io.cellcast.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.console.ScriptCommand.Interpreter;
import org.junit.jupiter.api.Test;

class ScriptCommandTest {
  @Test
  void parsesCommandsAndExpectedOutput() {
    assertThat(
            ScriptCommand.parse(
                "# Why.\r\nhbase> scan 't'\r\na\r\n\r\nsql> SELECT\r\n  1;\r\nb\r\nc"))
        .containsExactly(
            new ScriptCommand("# Why.\n", Interpreter.HBASE, "scan 't'", "a\n"),
            new ScriptCommand("", Interpreter.SQL, "SELECT\n  1;", "b\nc\n"));
    assertThatThrownBy(() -> ScriptCommand.parse("sql> SELECT 1"))
        .hasMessageContaining("semicolon");
  }

  @Test
  void comparesTablesIgnoringBordersAndPadding() {
    ScriptCommand command = ScriptCommand.parse("sql> SELECT 1;\n| a | b |\n| 1 | x y |").get(0);
    assertThat(command.matchesOutput("+-+---+\n|a|  b|\n+-+---+\n|1|x y|\n+-+---+\n")).isTrue();
    assertThat(command.matchesOutput("|a|b|\n|1|xy|")).isFalse();
    assertThat(command.matchesOutput("|a|b|")).isFalse();
  }

  @Test
  void matchesErrorOnlyIfItContainsEveryExpectedLine() {
    ScriptCommand failing = ScriptCommand.parse("sql> SELECT x;\nerror: no field\nnamed x").get(0);
    assertThat(failing.matchesOutput("error: there is no field at all named x")).isTrue();
    assertThat(failing.matchesOutput("error: no field")).isFalse();
    assertThat(failing.matchesOutput("no field named x")).isFalse();
    assertThat(ScriptCommand.parse("sql> USE x;").get(0).matchesOutput("error: no x")).isFalse();
  }
}
