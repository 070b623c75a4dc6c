package io.cellcast.benchmarks.baseline;

import io.cellcast.benchmarks.BenchmarkDataset.Field;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Uses the JDK's gzip streams around {@link JsonSerde}. */
public final class GzipJsonSerde extends SingleCellSerde {
  private final JsonSerde json;

  public GzipJsonSerde(List<Field> fields) {
    json = new JsonSerde(fields);
  }

  @Override
  Object[] decode(byte[] cell) throws IOException {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(cell))) {
      return json.decode(in.readAllBytes());
    }
  }

  @Override
  byte[] encode(Object[] values) throws IOException {
    ByteArrayOutputStream cell = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(cell)) {
      out.write(json.encode(values));
    }
    return cell.toByteArray();
  }
}
