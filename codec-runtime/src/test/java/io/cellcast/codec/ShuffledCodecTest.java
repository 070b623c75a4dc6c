package io.cellcast.codec;

import io.cellcast.codec.testing.CodecContract;
import io.cellcast.codec.testing.TestField;
import java.util.List;

class ShuffledCodecTest extends CodecContract {
  @Override
  protected List<Sample> samples() {
    Type inner =
        Type.struct(
            List.of(new Type.Field("n", Type.INT), new Type.Field("ns", Type.array(Type.INT))));
    Type outer =
        Type.struct(
            List.of(
                new Type.Field("one", inner),
                new Type.Field("many", Type.array(inner)),
                new Type.Field("grid", Type.array(Type.array(Type.INT)))));
    return List.of(Sample.of(TestField.of("shuffled", outer)));
  }
}
