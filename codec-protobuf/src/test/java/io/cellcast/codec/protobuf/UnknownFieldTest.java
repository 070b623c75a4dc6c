package io.cellcast.codec.protobuf;

import static io.cellcast.codec.protobuf.TestDescriptors.formatField;
import static io.cellcast.codec.protobuf.TestDescriptors.formatMessage;
import static io.cellcast.codec.protobuf.TestDescriptors.formatOptionalField;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnknownFieldTest {
  @ParameterizedTest
  @CsvSource({
    "none, 080112020805,",
    "none, 08011801, Root.3",
    "none, 1202080512021001, Child.2",
    "delimited, 020801,",
    "delimited, 021801, Root.3"
  })
  void findsFieldThatDescriptorLacks(String framing, String hex, String expected)
      throws IOException {
    var file =
        TestDescriptors.parseFile(
            "proto3",
            formatMessage(
                    "Root",
                    formatOptionalField("INT32", "x", 1),
                    formatField("REPEATED", ".t.Child", "children", 2, ""))
                + formatMessage("Child", formatOptionalField("INT32", "y", 1)));
    byte[] bytes = HexFormat.of().parseHex("ff" + hex + "ff");
    assertThat(
            TestDescriptors.createRootField(file)
                .with("framing", framing)
                .bound()
                .codec()
                .findUnknownField(bytes, 1, bytes.length - 2)
                .orElse(null))
        .isEqualTo(expected);
  }
}
