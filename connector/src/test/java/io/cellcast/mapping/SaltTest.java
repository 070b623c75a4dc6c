package io.cellcast.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.bytes.ImmutableBytes;
import java.util.Random;
import org.apache.phoenix.schema.SaltingUtil;
import org.junit.jupiter.api.Test;

class SaltTest {
  @Test
  void equalsPhoenixSalt() {
    Random random = new Random(1);
    for (int bucketCount = 2; bucketCount <= 256; bucketCount++) {
      for (int length = 0; length < 40; length++) {
        byte[] key = new byte[length + 2];
        random.nextBytes(key);
        assertThat(new Salt(bucketCount).compute(key, 1, 1 + length))
            .isEqualTo(SaltingUtil.getSaltingByte(key, 1, length, bucketCount));
      }
    }
  }

  @Test
  void precedesTheKey() {
    assertThat(new Salt(4).prependTo(ImmutableBytes.of("ab"))).hasToString("\\x02ab");
  }
}
