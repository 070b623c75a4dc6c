package io.cellcast.codec.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.ValueSource;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes compact JSON. Reuses one generator while the output buffer is the same. */
final class JsonEncoder implements Encoder {
  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .rootValueSeparator((String) null)
          .disable(JsonFactory.Feature.USE_THREAD_LOCAL_FOR_BUFFER_RECYCLING)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .build();

  private final JsonConverter rootConverter;
  private @Nullable JsonGenerator cachedGenerator;

  JsonEncoder(JsonConverter rootConverter) {
    this.rootConverter = rootConverter;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A generator is bound to one buffer.
  public void encode(ValueSource value, CellBuffer out) throws IOException {
    JsonGenerator generator =
        cachedGenerator != null && cachedGenerator.getOutputTarget() == out
            ? cachedGenerator
            : FACTORY.createGenerator(out);
    // Discards the generator if the write fails partway.
    cachedGenerator = null;
    rootConverter.write(value, generator);
    generator.flush();
    cachedGenerator = generator;
  }
}
