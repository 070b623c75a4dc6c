package io.cellcast.hfiles;

import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;

/**
 * Configures HBase with compression codecs that need only libraries shipped with Spark, regardless
 * of the classes in the cluster configuration. HBase holds one codec per algorithm per JVM.
 */
public final class CompressionCodecInstaller {
  private static final Map<Algorithm, Class<?>> installedCodecs = new HashMap<>();

  private CompressionCodecInstaller() {}

  /** Must be called before an HFile is opened. */
  public static synchronized void installCodecs(Configuration conf) {
    // HBase logs a warning on each reload, so Snappy and LZ4 are reloaded only if their codec class
    // is configured.
    if (conf.get(Compression.SNAPPY_CODEC_CLASS_KEY) != null) {
      installCodecs(conf, Algorithm.SNAPPY, Compression.SNAPPY_CODEC_CLASS_KEY, SnappyCodec.class);
    }
    if (conf.get(Compression.LZ4_CODEC_CLASS_KEY) != null) {
      installCodecs(conf, Algorithm.LZ4, Compression.LZ4_CODEC_CLASS_KEY, Lz4Codec.class);
    }
    String key = Compression.ZSTD_CODEC_CLASS_KEY;
    String nativeCodecClass = Compression.ZSTD_CODEC_CLASS_DEFAULT;
    boolean usesRawFrames = conf.getTrimmed(key, nativeCodecClass).equals(nativeCodecClass);
    installCodecs(
        conf,
        Algorithm.ZSTD,
        key,
        usesRawFrames ? DualFormatZstdCodec.RawFrameZstdCodec.class : DualFormatZstdCodec.class);
  }

  private static void installCodecs(
      Configuration conf, Algorithm algorithm, String key, Class<?> codec) {
    if (!codec.equals(installedCodecs.get(algorithm))) {
      Configuration codecConf = new Configuration(conf);
      codecConf.set(key, codec.getName());
      algorithm.reload(codecConf);
      installedCodecs.put(algorithm, codec);
    }
  }
}
