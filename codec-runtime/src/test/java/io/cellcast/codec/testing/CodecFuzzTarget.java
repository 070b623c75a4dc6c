package io.cellcast.codec.testing;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** A Jazzer target that decodes arbitrary cells with the samples of a {@link CodecContract}. */
public final class CodecFuzzTarget {
  private static final int SEEDS_PER_SAMPLE = 3;

  private static List<CodecContract.Sample> samples = List.of();

  private CodecFuzzTarget() {}

  /** Takes the contract's class name, and the directory to which it writes valid cells as seeds. */
  public static void fuzzerInitialize(String[] args)
      throws ReflectiveOperationException, IOException {
    Constructor<? extends CodecContract> constructor =
        Class.forName(args[0]).asSubclass(CodecContract.class).getDeclaredConstructor();
    constructor.setAccessible(true);
    samples = constructor.newInstance().samples();
    Random random = new Random(1);
    for (int seed = 0; seed < SEEDS_PER_SAMPLE * samples.size(); seed++) {
      CodecContract.Sample sample = samples.get(seed % samples.size());
      try (OutputStream out = Files.newOutputStream(Path.of(args[1], "seed-" + seed))) {
        out.write(seed % samples.size());
        out.write(sample.writer().apply(sample.values().apply(random)));
      }
    }
  }

  public static void fuzzerTestOneInput(byte[] input) {
    CodecContract.checkFuzzInput(samples, input);
  }
}
