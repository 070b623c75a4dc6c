package io.cellcast.cluster;

import static java.util.stream.Collectors.joining;

import io.cellcast.sandbox.ChildJvmClient;
import java.io.IOException;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.deploy.security.HadoopDelegationTokenManager;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;

/** The Spark application under test. It references the connector only by its format name. */
public final class SparkDriverMain {
  /** The first line of a request. Each further line is one argument. */
  enum RequestType {
    /** Runs one statement. */
    SQL,
    /** Runs several statements concurrently. */
    CONCURRENT_SQL,
    /** Runs several statements concurrently, and returns their error messages. */
    FAILING_SQL,
    /** Takes a principal and a statement, which runs under that principal's keytab login. */
    SQL_AS_USER,
    /** Runs a statement as a user without credentials. */
    SQL_WITHOUT_CREDENTIALS,
    /** Runs a statement with only delegation tokens, as a driver on YARN may. */
    SQL_WITH_TOKENS,
    /** Takes a barrier directory and a query, which is cancelled when it reaches the barrier. */
    CANCEL_QUERY,
    /** Takes a checkpoint directory and a stream's options, and returns the rows of one run. */
    STREAM_AVAILABLE_NOW,
    /** Returns the names of the driver's threads. */
    LIST_THREADS
  }

  private final SparkSession spark = SparkSession.builder().getOrCreate();
  private final SparkContext context = spark.sparkContext();

  private SparkDriverMain() {
    UDF1<String, Boolean> barrier = directory -> new TaskBarrier(Path.of(directory)).awaitRelease();
    spark
        .udf()
        .register(
            "await_barrier", functions.udf(barrier, DataTypes.BooleanType).asNondeterministic());
    UDF0<Boolean> hasTicket = () -> UserGroupInformation.getLoginUser().hasKerberosCredentials();
    spark
        .udf()
        .register(
            "has_ticket", functions.udf(hasTicket, DataTypes.BooleanType).asNondeterministic());
    UDF0<String> threads = SparkDriverMain::listThreadNames;
    spark
        .udf()
        .register("threads", functions.udf(threads, DataTypes.StringType).asNondeterministic());
  }

  public static void main(String[] args) throws IOException {
    ChildJvmClient.serveRequests(new SparkDriverMain()::handleRequest);
  }

  private String handleRequest(String request) throws Exception {
    List<String> lines = request.lines().toList();
    List<String> arguments = lines.subList(1, lines.size());
    String statement = lines.get(lines.size() - 1);
    PrivilegedExceptionAction<String> action = () -> runSql(statement);
    return switch (RequestType.valueOf(lines.get(0))) {
      case SQL -> action.run();
      case CONCURRENT_SQL -> runConcurrently(arguments);
      case FAILING_SQL ->
          startStatements(arguments).map(SparkDriverMain::awaitErrorMessage).collect(joining("\n"));
      case SQL_AS_USER -> loginFromKeytab(arguments.get(0)).doAs(action);
      case SQL_WITHOUT_CREDENTIALS ->
          UserGroupInformation.createRemoteUser("unauthenticated").doAs(action);
      case SQL_WITH_TOKENS -> createUserWithTokens().doAs(action);
      case CANCEL_QUERY -> cancelAtBarrier(new TaskBarrier(Path.of(arguments.get(0))), statement);
      case STREAM_AVAILABLE_NOW ->
          runStream(arguments.get(0), arguments.subList(1, arguments.size()));
      case LIST_THREADS -> listThreadNames();
    };
  }

  /** {@code options} have the form {@code name=value}. */
  private String runStream(String checkpoint, List<String> options) throws Exception {
    var reader = spark.readStream().format("hbase");
    options.stream()
        .map(option -> option.split("=", 2))
        .forEach(option -> reader.option(option[0], option[1]));
    // DataStreamWriter.option, compiled against Spark 3.5, does not link on 4.0.
    spark.conf().set("spark.sql.streaming.checkpointLocation", checkpoint);
    Queue<String> batches = new ConcurrentLinkedQueue<>();
    reader
        .load()
        .writeStream()
        .foreachBatch(
            (VoidFunction2<Dataset<Row>, Long>) (batch, id) -> batches.add(formatRows(batch)))
        .queryName("changes")
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
    return String.join("", batches);
  }

  private String runSql(String statement) {
    return formatRows(spark.sql(statement));
  }

  private static String formatRows(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> row.mkString(",") + "\n").collect(joining());
  }

  private CompletableFuture<String> startStatement(String statement) {
    return CompletableFuture.supplyAsync(() -> runSql(statement), task -> new Thread(task).start());
  }

  private Stream<CompletableFuture<String>> startStatements(List<String> statements) {
    return statements.stream().map(this::startStatement).toList().stream();
  }

  /** Throws on the first failure, since the other statements may still be blocked at barriers. */
  private String runConcurrently(List<String> statements) {
    List<CompletableFuture<String>> futures = startStatements(statements).toList();
    var completion = CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
    for (CompletableFuture<String> future : futures) {
      var unused = future.handle((rows, e) -> e != null && completion.completeExceptionally(e));
    }
    completion.join();
    return futures.stream().map(CompletableFuture::join).collect(joining());
  }

  private static String awaitErrorMessage(CompletableFuture<String> future) {
    return future.thenApply(rows -> "no failure").exceptionally(Throwable::getMessage).join();
  }

  private String cancelAtBarrier(TaskBarrier barrier, String query) throws InterruptedException {
    CompletableFuture<String> future = startStatement(query);
    while (!barrier.isReached() && !future.isDone()) {
      Thread.sleep(5);
    }
    context.cancelAllJobs();
    return awaitErrorMessage(future);
  }

  private UserGroupInformation loginFromKeytab(String principal) throws IOException {
    String keytab = context.getConf().get("spark.kerberos.keytab");
    return UserGroupInformation.loginUserFromKeytabAndReturnUGI(principal, keytab);
  }

  /** Calls the class that collects tokens for YARN and Kubernetes. */
  private UserGroupInformation createUserWithTokens() {
    Credentials tokens = new Credentials();
    new HadoopDelegationTokenManager(context.getConf(), context.hadoopConfiguration(), null)
        .obtainDelegationTokens(tokens);
    UserGroupInformation user = UserGroupInformation.createRemoteUser(context.sparkUser());
    user.addCredentials(tokens);
    return user;
  }

  private static String listThreadNames() {
    return Thread.getAllStackTraces().keySet().stream().map(Thread::getName).collect(joining("\n"));
  }
}
