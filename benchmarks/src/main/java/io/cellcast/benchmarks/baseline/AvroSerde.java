package io.cellcast.benchmarks.baseline;

import io.cellcast.benchmarks.BenchmarkDataset;
import io.cellcast.benchmarks.BenchmarkDataset.Field;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.Utf8;

/** Uses Avro's generic API and reuses every object that the API allows. */
public final class AvroSerde extends SingleCellSerde {
  private final GenericRecord record;
  private final GenericDatumReader<GenericRecord> reader;
  private final GenericDatumWriter<GenericRecord> writer;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(out, null);
  private final BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(new byte[0], null);

  /** Creates a serde that projects {@code fields} from records that contain all dataset fields. */
  public AvroSerde(List<Field> fields) {
    Schema schema = toSchema(fields);
    record = new GenericData.Record(schema);
    reader = new GenericDatumReader<>(toSchema(BenchmarkDataset.FIELDS), schema);
    writer = new GenericDatumWriter<>(schema);
  }

  @Override
  Object[] decode(byte[] cell) throws IOException {
    reader.read(record, DecoderFactory.get().binaryDecoder(cell, decoder));
    Object[] values = new Object[record.getSchema().getFields().size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = record.get(i) instanceof Utf8 text ? text.toString() : record.get(i);
    }
    return values;
  }

  @Override
  byte[] encode(Object[] values) throws IOException {
    for (int i = 0; i < values.length; i++) {
      record.put(i, values[i]);
    }
    out.reset();
    writer.write(record, encoder);
    encoder.flush();
    return out.toByteArray();
  }

  private static Schema toSchema(List<Field> fields) {
    return new Schema.Parser().parse(BenchmarkDataset.toAvroSchema(fields));
  }
}
