package io.cellcast.hbase;

import io.cellcast.errors.MissingTableException;
import io.cellcast.errors.PermissionDeniedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.stream.Stream;
import javax.security.sasl.SaslException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.RetriesExhaustedException;
import org.apache.hadoop.hbase.exceptions.ConnectionClosedException;
import org.apache.hadoop.hbase.quotas.QuotaExceededException;
import org.apache.hadoop.hbase.quotas.RpcThrottlingException;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hbase.thirdparty.com.google.common.base.Throwables;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;

/** Translates the HBase client's exceptions into ones with the cause and a remediation hint. */
public final class ExceptionTranslator {
  private ExceptionTranslator() {}

  static UncheckedIOException translateConnectFailure(
      ConnectionSpec connectionSpec, IOException failure) {
    return toUncheckedException(
        ("Cannot reach HBase at %s (%s). Check that HBase is running, and set those options or put"
                + " hbase-site.xml on the classpath or in HBASE_CONF_DIR.")
            .formatted(connectionSpec, getRootMessage(failure)),
        failure);
  }

  /**
   * Translates the failure of a call on {@code table}.
   *
   * @param operation a verb phrase for the message, such as "read" or "write to"
   */
  public static RuntimeException translate(
      ConnectionSpec connectionSpec, TableName table, String operation, IOException failure) {
    if (isCausedBy(failure, TableNotFoundException.class)) {
      return new MissingTableException(
          "HBase at %s has no table '%s'. Check the name, its letter case and its namespace."
              .formatted(connectionSpec, table),
          failure);
    }
    return toUncheckedException(
        "Cannot %s table '%s' at %s (%s). %s."
            .formatted(
                operation,
                table,
                connectionSpec,
                getRootMessage(failure),
                getRemediationHint(connectionSpec, failure)),
        failure);
  }

  /** Wraps {@code failure}, in a {@link PermissionDeniedException} if HBase denied access. */
  public static UncheckedIOException toUncheckedException(String message, IOException failure) {
    return isAccessDenied(failure)
        ? new PermissionDeniedException(message, failure)
        : new UncheckedIOException(message, failure);
  }

  private static String getRemediationHint(ConnectionSpec connectionSpec, IOException failure) {
    if (isAccessDenied(failure)) {
      return "Grant that permission, or run as another user";
    }
    if (isThrottled(failure)) {
      return "An HBase throttle quota on the table, its namespace or the user rejected the requests"
          + " (list_quotas in the HBase shell shows it): raise the quota, run fewer tasks, or raise"
          + " hbase.client.operation.timeout";
    }
    if (isCausedBy(failure, QuotaExceededException.class)) {
      return "An HBase space or namespace quota is exceeded (list_quotas and describe_namespace in"
          + " the HBase shell show it): raise the quota, or remove data";
    }
    if (isCausedBy(failure, NoSuchColumnFamilyException.class)) {
      return "Set family, or column.<field>, to a family of the table";
    }
    if (isCausedBy(failure, TableNotEnabledException.class)) {
      return "The table is disabled. If an overwrite of it is running, wait for that to finish and"
          + " run the job again; otherwise enable it";
    }
    if (isCausedBy(failure, UnknownHostException.class)) {
      return "The driver and the executors must resolve the host names of HBase's servers";
    }
    if (isCausedBy(failure, SaslException.class)) {
      return "Check the user's ticket, and that the servers' principals and hbase.rpc.protection"
          + " are as in the cluster's hbase-site.xml";
    }
    String defaultHint = "Check that its regions are online, then run the job again";
    // A secured server closes the connection of an unauthenticated client without an error.
    return !connectionSpec.isSecured() && isCausedBy(failure, ConnectionClosedException.class)
        ? defaultHint
            + ". If the cluster requires Kerberos, set hbase.security.authentication=kerberos"
        : defaultHint;
  }

  public static boolean isAccessDenied(Throwable failure) {
    return isCausedBy(failure, AccessDeniedException.class);
  }

  public static boolean isCausedBy(Throwable failure, Class<? extends Throwable> type) {
    return findCause(failure, type).isPresent();
  }

  /** The first exception of {@code type} in the causal chain of {@code failure}. */
  public static <T extends Throwable> Optional<T> findCause(Throwable failure, Class<T> type) {
    return Throwables.getCausalChain(failure).stream()
        .filter(type::isInstance)
        .map(type::cast)
        .findFirst();
  }

  /** The client reports all attempts but the last, which may be a timeout, only in its message. */
  private static boolean isThrottled(Throwable failure) {
    return isCausedBy(failure, RpcThrottlingException.class)
        || findCause(failure, RetriesExhaustedException.class)
            .filter(
                exhausted -> exhausted.toString().contains(RpcThrottlingException.class.getName()))
            .isPresent();
  }

  /** The first line of the innermost message: servers send whole stack traces. */
  public static String getRootMessage(Throwable failure) {
    return Lists.reverse(Throwables.getCausalChain(failure)).stream()
        .flatMap(cause -> Stream.ofNullable(cause.getMessage()))
        .flatMap(String::lines)
        .findFirst()
        .orElse(failure.toString());
  }
}
