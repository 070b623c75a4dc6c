package io.cellcast.codec.json;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Codec;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.spelling.Utf8Validator;
import java.io.IOException;
import java.util.Optional;

/** Streams a cell's tokens into the sink and skips keys that the declared type does not contain. */
final class JsonCodec implements Codec {
  private final JsonConverterFactory converterFactory;
  private final JsonConverter rootConverter;
  private ReusableJsonParser parser = new ReusableJsonParser();

  JsonCodec(JsonConverterFactory converterFactory) {
    this.converterFactory = converterFactory;
    this.rootConverter = converterFactory.getRootConverter();
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) throws IOException {
    // Jackson accepts overlong sequences and encoded surrogates.
    if (!Utf8Validator.isValid(bytes, offset, length)) {
      throw new BadCellException("the JSON is not valid UTF-8");
    }
    if (!parser.isReusable()) {
      parser = new ReusableJsonParser();
    }
    try {
      rootConverter.readNullable(parser, parser.startCell(bytes, offset, length), out);
    } catch (BadCellException e) {
      JsonPointer path = parser.getParsingContext().pathAsPointer();
      throw path.matches() ? e : new BadCellException("at " + path + ", " + e.getMessage(), e);
    } catch (JsonEOFException e) {
      throw new BadCellException("the JSON is truncated", e);
    } catch (StreamConstraintsException e) {
      throw new BadCellException("the JSON exceeds a parser limit: " + e.getOriginalMessage(), e);
    } catch (JsonProcessingException e) {
      // Removes the message suffix that refers to Jackson's feature flags and source locations.
      String reason = e.getOriginalMessage().split(": enable | \\(for | \\(not recognized", 2)[0];
      throw new BadCellException("invalid JSON: " + reason, e);
    }
    parser.finishCell();
  }

  @Override
  public Optional<Encoder> encoder() {
    return Optional.of(new JsonEncoder(rootConverter));
  }

  @Override
  public boolean prunesFields() {
    return converterFactory.prunesFields();
  }
}
