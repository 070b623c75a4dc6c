package io.cellcast.sampling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.Codec;
import io.cellcast.codec.CodecProvider;
import io.cellcast.codec.FormatDetector;
import io.cellcast.codec.Type;
import io.cellcast.testing.TestTable;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ThirdPartyDetectorTest {
  /** Decodes {@code #ff} as 255. Its detector tests only the prefix, and throws for {@code !}. */
  public static final class HexProvider implements CodecProvider {
    @Override
    public String name() {
      return "hexnumber";
    }

    @Override
    public Codec bind(Binding binding) {
      return (bytes, offset, length, out) -> {
        try {
          out.putLong(Long.parseLong(new String(bytes, offset + 1, length - 1, UTF_8), 16));
        } catch (NumberFormatException e) {
          throw new BadCellException("the cell is not hexadecimal", e);
        }
      };
    }

    @Override
    public Optional<FormatDetector> getFormatDetector() {
      return Optional.of(
          (binding, cells) -> {
            if (cells.get(0)[0] == '!') {
              throw new IllegalStateException("detector failure");
            }
            return Optional.of(
                    new FormatDetector.Match(
                        Type.BIGINT, FormatDetector.Confidence.HIGH, "a hexadecimal number"))
                .filter(match -> cells.stream().allMatch(cell -> cell[0] == '#'));
          });
    }
  }

  @Test
  void selectsDetectedCodecOnlyIfItDecodesEveryCell(@TempDir Path jar) throws IOException {
    Path services = Files.createDirectories(jar.resolve("META-INF/services"));
    Files.writeString(services.resolve(CodecProvider.class.getName()), HexProvider.class.getName());
    DataFrameReader reader =
        TestTable.create("cf")
            .put("a", "cf:color=#ff", "cf:note=!", "cf:tag=#ab")
            .put("b", "cf:color=#10", "cf:tag=#spark")
            .createReader("inferSchema=true");
    ClassLoader original = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, original)) {
      Thread.currentThread().setContextClassLoader(loader);
      StructType schema = reader.load().schema();
      assertThat(schema.catalogString())
          .isEqualTo("struct<rowkey:string,color:bigint,note:string,tag:string>");
      assertThat(schema.apply("color").getComment().get())
          .contains("codec hexnumber: a hexadecimal number");
    } finally {
      Thread.currentThread().setContextClassLoader(original);
    }
  }
}
