package io.cellcast.decode;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestTable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the remediation hints in decode errors. */
class DecodeErrorsTest {
  private static final TestTable TABLE =
      TestTable.create("cf")
          .put(
              "r",
              "cf:upper=NULL",
              "cf:lower=null",
              "cf:hive=\\x5CN",
              "cf:gzip=\\x1F\\x8B\\x08\\x00\\x00\\x00\\x00\\x00\\x02\\x03\\x03\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x00",
              "cf:avro=\\xC3\\x01fingerpr\\x02",
              "cf:ordered=\\x2B\\x80\\x00\\x00\\x07",
              "cf:desc=\\xD4\\x7F\\xFF\\xFF\\xF8",
              "cf:epoch=1740787200",
              "cf:one=\\x81",
              "cf:two=\\x80\\x01",
              "cf:four=\\x80\\x00\\x00\\x01",
              "cf:eight=\\x80\\x00\\x00\\x00\\x00\\x00\\x00\\x01");

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          upper INT          # text    # set codec.upper.nullValue to NULL
          lower DOUBLE       # text    # set codec.lower.nullValue to null
          hive DECIMAL(9,2)  # text    # set codec.hive.nullValue to \\N
          hive DATE          # text    # set codec.hive.nullValue to \\N
          lower BIGINT       # bytes   # set codec.lower=text, and set codec.lower.nullValue to null
          one INT            # bytes   # declare a TINYINT
          two BIGINT         # bytes   # declare a SMALLINT
          eight INT          # bytes   # declare a BIGINT
          four BOOLEAN       # bytes   # declare an INT
          four TIMESTAMP     # bytes   # declare an INT
          eight INT          # phoenix # declare a BIGINT
          two INT            # phoenix # declare a SMALLINT
          four INT           # text    # a Phoenix value: set codec.four=phoenix
          gzip STRING        # text    # set codec.gzip=compressed, and set codec.gzip.algorithm=gzip
          gzip ARRAY<INT>    # json    # set codec.gzip=compressed, and set codec.gzip.algorithm=gzip
          avro ARRAY<INT>    # json    # set codec.avro=avro, and set codec.avro.framing=single-object
          ordered INT        # bytes   # OrderedBytes: set codec.ordered=ordered
          desc INT           # bytes   # set codec.desc=ordered, and set codec.desc.descending=true
          desc INT           # ordered # ; set codec.desc.descending=true
          epoch TIMESTAMP    # bytes   # set codec.epoch=text, and set codec.epoch.unit=seconds
          """)
  void includesRemediationHint(String field, String codec, String expectedFix) {
    assertThatThrownBy(() -> TABLE.load(field, "codec=" + codec).collect())
        .hasStackTraceContaining(expectedFix);
  }
}
