package io.cellcast.hbase;

import io.github.bucket4j.Bucket;
import java.time.Duration;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;
import org.apache.hbase.thirdparty.com.google.common.cache.CacheBuilder;
import org.apache.hbase.thirdparty.com.google.common.cache.CacheLoader;
import org.apache.hbase.thirdparty.com.google.common.cache.LoadingCache;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcCallContext;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.util.RpcUtils;
import scala.PartialFunction;
import scala.reflect.ClassTag$;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/**
 * The token buckets of an application's rate limits, on the driver. Tasks reach them through
 * Spark's RPC, so a limit holds for any number of executors and tasks. A token is a microsecond of
 * the limit. Messages have only JDK types, because Spark's class loader deserializes them.
 */
public final class RateLimitEndpoint implements RpcEndpoint {
  private static final String NAME = "cellcast-rate-limits";
  private static final long TOKENS_PER_SECOND = TimeUnit.SECONDS.toMicros(1);
  private static final long BURST_TOKENS = 2 * Throttle.REQUEST_MICROS;
  private static final Set<RpcEnv> REGISTERED = Collections.newSetFromMap(new WeakHashMap<>());

  private final RpcEnv rpcEnv;
  private final LoadingCache<String, Bucket> buckets =
      CacheBuilder.newBuilder()
          .expireAfterAccess(Duration.ofHours(1))
          .build(CacheLoader.from(RateLimitEndpoint::createBucket));

  private RateLimitEndpoint(RpcEnv rpcEnv) {
    this.rpcEnv = rpcEnv;
  }

  /** Starts the endpoint on the driver, unless it is running. */
  public static synchronized void register() {
    RpcEnv rpcEnv = SparkEnv.get().rpcEnv();
    if (REGISTERED.add(rpcEnv)) {
      rpcEnv.setupEndpoint(NAME, new RateLimitEndpoint(rpcEnv));
    }
  }

  /**
   * Returns a function, for a task, that takes tokens from a bucket and gives the nanoseconds to
   * wait before they are used. A negative count returns unused tokens.
   */
  static LongUnaryOperator connect(String bucketName) {
    SparkEnv environment = SparkEnv.get();
    RpcEndpointRef driver = RpcUtils.makeDriverRef(NAME, environment.conf(), environment.rpcEnv());
    return tokenCount ->
        driver.<Long>askSync(
            new AbstractMap.SimpleImmutableEntry<>(bucketName, tokenCount),
            ClassTag$.MODULE$.apply(Long.class));
  }

  private static Bucket createBucket() {
    return Bucket.builder()
        .addLimit(
            limit ->
                limit.capacity(BURST_TOKENS).refillGreedy(TOKENS_PER_SECOND, Duration.ofSeconds(1)))
        .withNanosecondPrecision()
        .build();
  }

  @Override
  public RpcEnv rpcEnv() {
    return rpcEnv;
  }

  @Override
  public PartialFunction<Object, BoxedUnit> receiveAndReply(RpcCallContext context) {
    return new AbstractPartialFunction<>() {
      @Override
      public boolean isDefinedAt(Object message) {
        return message instanceof Map.Entry<?, ?>;
      }

      @Override
      public BoxedUnit apply(Object message) {
        Map.Entry<?, ?> request = (Map.Entry<?, ?>) message;
        context.reply(
            reserveTokens(
                buckets.getUnchecked((String) request.getKey()), (Long) request.getValue()));
        return BoxedUnit.UNIT;
      }
    };
  }

  private static long reserveTokens(Bucket bucket, long tokenCount) {
    if (tokenCount < 0) {
      bucket.addTokens(-tokenCount);
    }
    return tokenCount > 0 ? bucket.consumeIgnoringRateLimits(tokenCount) : 0;
  }
}
