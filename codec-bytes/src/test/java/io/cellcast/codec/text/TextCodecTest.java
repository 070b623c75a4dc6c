package io.cellcast.codec.text;

import static io.cellcast.codec.text.TextAssertions.assertDecodeFails;
import static io.cellcast.codec.text.TextAssertions.assertDecodes;
import static io.cellcast.codec.text.TextAssertions.assertEncodeFails;
import static io.cellcast.codec.text.TextAssertions.assertRoundTrip;
import static io.cellcast.codec.text.TextAssertions.createField;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.codec.FormatDetector.Confidence;
import io.cellcast.codec.FormatDetector.Match;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.CodecContract;
import io.cellcast.codec.testing.TestField;
import io.cellcast.codec.testing.Values;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TextCodecTest extends CodecContract {
  private static final TestField INT = createField(Type.INT);
  private static final TestField DOUBLE = createField(Type.DOUBLE);
  private static final TestField STRING = createField(Type.STRING);
  private static final TestField MONEY = createField(Type.decimal(6, 2));

  @Override
  protected List<Sample> samples() {
    List<Sample> samples = new ArrayList<>();
    for (Type type :
        Stream.concat(Values.PLAIN_TYPES.stream(), Values.TIME_TYPES.stream()).toList()) {
      samples.add(Sample.of(createField(type)));
      samples.add(Sample.of(createField(type).with("charset", "UTF-16").with("nullValue", "\\N")));
    }
    for (TestField number : List.of(INT, createField(Type.BIGINT), MONEY, DOUBLE)) {
      samples.add(Sample.of(number.asKey(OptionalInt.empty())));
      samples.add(Sample.of(number.asKey(OptionalInt.of(24))));
    }
    samples.add(Sample.of(STRING.with("charset", "GB18030")));
    samples.add(Sample.of(createField(Type.TIMESTAMP).inSession(ZoneId.of("Europe/Paris"))));
    TestField day = createField(Type.DATE).asKey(OptionalInt.empty());
    samples.add(Sample.of(day, r -> r.nextLong(-700_000, 2_000_000)));
    samples.add(
        Sample.of(day.with("dateFormat", "yyyyMMdd"), r -> r.nextLong(-700_000, 2_000_000)));
    samples.add(
        Sample.of(
            day.withType(Type.TIMESTAMP).with("timestampFormat", "yyyyMMdd'T'HHmmssSSS"),
            r -> (r.nextLong() >> 20) * 1000));
    return samples;
  }

  @Test
  void decodesNonCanonicalNumbers() {
    assertDecodes(INT, 70L, "70", "+70", "0070", " 70\r\n", "\uFEFF70", "70.00", "7e1");
    assertDecodes(MONEY, new BigDecimal("-0.50"), "-.5", "-0.500000000000000000000", "-5E-1");
    assertDecodes(DOUBLE, 250.0, "250", " +2.5e2 ", "250.");
    assertDecodes(DOUBLE, Double.NEGATIVE_INFINITY, "-inf", "-Infinity");
    assertDecodes(createField(Type.FLOAT), (double) 0.1f, "0.1");
    assertDecodes(createField(Type.BOOLEAN), true, "true", "True ", "1");
  }

  @Test
  void formatsNumbersAsJavaDoes() {
    TestField bigint = createField(Type.BIGINT);
    Random random = new Random(2);
    for (int round = 0; round < 20_000; round++) {
      long integer = random.nextLong() >> random.nextInt(64);
      assertRoundTrip(bigint, integer, Long.toString(integer));
      double fraction = integer % 1_000_000_000_000L / Math.pow(10, random.nextInt(12));
      assertRoundTrip(DOUBLE, fraction, Double.toString(fraction));
    }
  }

  @Test
  void rejectsNonDigitBytes() {
    TestField bigint = createField(Type.BIGINT);
    for (int other = 0; other < 256; other++) {
      for (int index = 1; index < 17 && "0123456789.eE".indexOf(other) < 0; index++) {
        byte[] cell = bigint.encode(123_456_789_012_345_678L);
        cell[index] = (byte) other;
        assertThatThrownBy(() -> bigint.decode(cell)).hasMessageContaining("not a number");
      }
    }
  }

  @Test
  void rejectsMalformedOrOutOfRangeNumbers() {
    assertDecodeFails(INT, "not a number", " ", "-", ".", "1,000", "1 2", "1.2.3", "0x10", "٣");
    assertDecodeFails(INT, "INT cannot hold", "2147483648", "1.5", "1e999999999", "1e-999999999");
    assertDecodeFails(
        createField(Type.BIGINT), "cannot hold", "9223372036854775808", "18446744073709551617");
    assertDecodeFails(MONEY, "cannot hold", "0.001", "10000");
    assertDecodeFails(MONEY, "at most 1000", "1".repeat(1_000_000));
    assertDecodeFails(
        DOUBLE, "not a number", " ", "7d", "7f", "0x1p3", "-0X1p3", "\0\0\0001", "1e", ".");
    assertDecodeFails(DOUBLE, "cannot hold", "1e400", "1e-400");
    assertDecodeFails(createField(Type.FLOAT), "cannot hold", "1e39");
    assertDecodeFails(createField(Type.BOOLEAN), "not true, false", "on", "2");
  }

  @Test
  void keyPartRequiresCanonicalNumber() {
    TestField plain = INT.asKey(OptionalInt.empty());
    assertRoundTrip(plain, -12L, "-12");
    assertDecodeFails(plain, "rowkey", "007", "+7", " 7", "-0", "7.0", "7e0");
    TestField padded = INT.asKey(OptionalInt.of(4));
    assertRoundTrip(padded, 7L, "0007");
    assertRoundTrip(padded, -7L, "-007");
    assertDecodeFails(padded, "padded with zeros to 4", "7", "   7", "+007", "-000");
    assertEncodeFails(padded, 10_000L, "longer than the 4 bytes");
    assertRoundTrip(MONEY.asKey(OptionalInt.of(6)), new BigDecimal("1.50"), "001.50");
    assertThat(padded.with("charset", "GBK").bound().codec().order()).isNotEmpty();
  }

  @Test
  void readsTheNullValueAndNeverWritesIt() {
    assertDecodes(INT.with("nullValue", "\\N"), null, "\\N", "\\N\r");
    assertDecodes(STRING.with("nullValue", "null"), " null", " null");
    assertDecodes(STRING.with("nullValue", ""), null, "");
    assertDecodes(STRING.with("nullValue", "-").asKey(OptionalInt.empty()), "-", "-");
    assertEncodeFails(INT.with("nullValue", "-1"), -1L, "codec.f.nullValue");
    assertThat(STRING.with("nullValue", "-").bound().codec().isCanonical()).isFalse();
  }

  @Test
  void rejectsUnmappableCharacters() {
    TestField gbk = STRING.with("charset", "gbk");
    assertThat(gbk.encode("中")).isEqualTo(HexFormat.of().parseHex("d6d0"));
    assertThatThrownBy(() -> gbk.decode(new byte[] {(byte) 0xD6}))
        .hasMessageContaining("valid GBK");
    assertEncodeFails(gbk, "a😀", "U+1F600");
    assertEncodeFails(STRING.with("charset", "Shift_JIS"), "¥", "codec.f.charset");
    assertThatThrownBy(STRING.with("charset", "klingon")::bound)
        .hasMessageContaining("not a supported charset");
  }

  @Test
  void detectsTextInItsCharset() {
    byte[] text = "70\n".getBytes(UTF_8);
    assertThat(INT.bound().detectFormat(List.of(text)))
        .hasValue(new Match(Type.INT, Confidence.MEDIUM, "the text \"70?\""));
    assertThat(INT.bound().detectFormat(List.of(text, new byte[] {0, '7'}))).isEmpty();
    assertThat(INT.bound().detectFormat(List.of(new byte[] {(byte) 0xF6}))).isEmpty();
    assertThat(INT.with("charset", "UTF-16BE").bound().detectFormat(List.of(new byte[] {0, '7'})))
        .isPresent();
  }
}
