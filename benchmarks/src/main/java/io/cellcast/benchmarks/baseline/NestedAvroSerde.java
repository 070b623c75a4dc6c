package io.cellcast.benchmarks.baseline;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** Uses Avro's generic API on records of {@link NestedAvroSchema}. */
public final class NestedAvroSerde extends SingleCellSerde {
  private final GenericDatumReader<GenericRecord> reader =
      new GenericDatumReader<>(NestedAvroSchema.AVRO);
  private final BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(new byte[0], null);

  @Override
  Object[] decode(byte[] cell) throws IOException {
    return new Object[] {
      toRow(reader.read(null, DecoderFactory.get().binaryDecoder(cell, decoder)))
    };
  }

  private static Row toRow(GenericRecord level) {
    return RowFactory.create(
        level.get(0).toString(),
        ((List<?>) level.get(1)).toArray(),
        level.get(2) instanceof GenericRecord next ? toRow(next) : level.get(2));
  }

  @Override
  byte[] encode(Object[] values) throws IOException {
    ByteArrayOutputStream cell = new ByteArrayOutputStream();
    BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(cell, null);
    for (int level = 0; level < NestedAvroSchema.DEPTH; level++) {
      out.writeString((String) values[6 + level % 4]);
      out.setItemCount(2);
      out.writeLong((long) values[4]);
      out.writeLong((int) values[2] + (long) level);
      out.writeArrayEnd();
      out.writeIndex(1);
    }
    out.writeDouble((double) values[0]);
    return cell.toByteArray();
  }
}
