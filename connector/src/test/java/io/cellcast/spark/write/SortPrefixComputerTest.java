package io.cellcast.spark.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class SortPrefixComputerTest {
  private static final byte[] ALPHABET = {0, 0x7F, (byte) 0x80, (byte) 0xFF};

  private final Random random = new Random(1);

  @Test
  void prefixIsMonotonicInKeyOrder() {
    List<byte[]> keys = generateSortedKeys(2000);
    for (int regionCount = 1; regionCount < 60; regionCount++) {
      SortPrefixComputer computer =
          new SortPrefixComputer(generateSortedKeys(regionCount).toArray(byte[][]::new));
      for (int region = 0; region < regionCount; region++) {
        int regionIndex = region;
        assertThat(
                keys.stream().mapToLong(key -> computer.computePrefix(key, regionIndex)).toArray())
            .isSorted();
      }
    }
  }

  @Test
  void distinguishesKeysWithLongCommonPrefix() {
    SortPrefixComputer computer =
        new SortPrefixComputer(
            Bytes.toByteArrays(new String[] {"", "customer_0004", "customer_0008"}));
    assertThat(computer.computePrefix(Bytes.toBytes("customer_0001"), 0))
        .isLessThan(computer.computePrefix(Bytes.toBytes("customer_0002"), 0));
  }

  private List<byte[]> generateSortedKeys(int count) {
    return Stream.generate(this::generateKey).limit(count).sorted(Arrays::compareUnsigned).toList();
  }

  private byte[] generateKey() {
    byte[] key = new byte[random.nextInt(13)];
    for (int i = 0; i < key.length; i++) {
      key[i] = ALPHABET[random.nextInt(ALPHABET.length)];
    }
    return key;
  }
}
