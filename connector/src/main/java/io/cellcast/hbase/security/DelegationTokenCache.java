package io.cellcast.hbase.security;

import io.cellcast.hbase.ConnectionHandle;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.hbase.ExceptionTranslator;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.protobuf.generated.AuthenticationProtos.AuthenticationService;
import org.apache.hadoop.hbase.protobuf.generated.AuthenticationProtos.GetAuthenticationTokenRequest;
import org.apache.hadoop.hbase.protobuf.generated.AuthenticationProtos.GetAuthenticationTokenResponse;
import org.apache.hadoop.hbase.security.token.AuthenticationTokenIdentifier;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hbase.thirdparty.com.google.common.cache.Cache;
import org.apache.hbase.thirdparty.com.google.common.cache.CacheBuilder;

/** Obtains and caches delegation tokens on the driver, so that executors can reuse connections. */
final class DelegationTokenCache {
  // A file system's token lasts a day unless it is renewed, and HBase's a week.
  private static final Duration CACHE_TTL = Duration.ofHours(1);
  private static final Cache<ConnectionSpec, Token<?>> HBASE_TOKENS =
      CacheBuilder.newBuilder().expireAfterWrite(CACHE_TTL).build();
  private static final Cache<FileSystemTokenKey, List<Token<?>>> FILE_SYSTEM_TOKENS =
      CacheBuilder.newBuilder().expireAfterWrite(CACHE_TTL).build();

  private record FileSystemTokenKey(UserGroupInformation user, URI fileSystem) {}

  private DelegationTokenCache() {}

  /** The token that Spark delivered to the user, or else one with over half its lifetime left. */
  static Token<?> getHBaseToken(ConnectionSpec connectionSpec) {
    Token<?> token = HBASE_TOKENS.getIfPresent(connectionSpec);
    if (token != null) {
      Optional<Token<?>> sparkToken =
          UserAuthenticator.findHBaseToken(connectionSpec.user(), token.getService().toString());
      if (sparkToken.isPresent() || !isPastHalfLifetime(token)) {
        return sparkToken.orElse(token);
      }
    }
    try (ConnectionHandle handle = ConnectionHandle.acquire(connectionSpec)) {
      token =
          UserAuthenticator.findHBaseToken(connectionSpec.user(), handle.getClusterId())
              .orElseGet(() -> requestHBaseToken(connectionSpec, handle));
    }
    HBASE_TOKENS.put(connectionSpec, token);
    return token;
  }

  private static Token<?> requestHBaseToken(
      ConnectionSpec connectionSpec, ConnectionHandle handle) {
    CompletableFuture<GetAuthenticationTokenResponse> response =
        handle
            .getConnection()
            .getTable(TableName.META_TABLE_NAME)
            .coprocessorService(
                AuthenticationService::newStub,
                (service, controller, done) ->
                    service.getAuthenticationToken(
                        controller, GetAuthenticationTokenRequest.getDefaultInstance(), done),
                HConstants.EMPTY_START_ROW);
    try {
      var token = handle.awaitWithMetadataTimeout(response).getToken();
      return new Token<>(
          token.getIdentifier().toByteArray(),
          token.getPassword().toByteArray(),
          AuthenticationTokenIdentifier.AUTH_TOKEN_TYPE,
          new Text(token.getService().toStringUtf8()));
    } catch (IOException e) {
      throw ExceptionTranslator.toUncheckedException(
          ("HBase at %s issued no delegation token for the executors (%s). Its hbase.coprocessor.region.classes"
                  + " must include org.apache.hadoop.hbase.security.token.TokenProvider")
              .formatted(connectionSpec, ExceptionTranslator.getRootMessage(e)),
          e);
    }
  }

  private static boolean isPastHalfLifetime(Token<?> token) {
    AuthenticationTokenIdentifier identifier = decodeIdentifier(token);
    return System.currentTimeMillis()
        > identifier.getIssueDate() / 2 + identifier.getExpirationDate() / 2;
  }

  /**
   * Token.decodeIdentifier looks up identifier classes only once, maybe before our jar was added.
   */
  static AuthenticationTokenIdentifier decodeIdentifier(Token<?> token) {
    AuthenticationTokenIdentifier identifier = new AuthenticationTokenIdentifier();
    try {
      identifier.readFields(new DataInputStream(new ByteArrayInputStream(token.getIdentifier())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return identifier;
  }

  /** The tokens for the file system of {@code directory}, except those that Spark delivered. */
  static List<Token<?>> getFileSystemTokens(ConnectionSpec connectionSpec, Path directory) {
    UserGroupInformation user = connectionSpec.user();
    return FILE_SYSTEM_TOKENS
        .asMap()
        .computeIfAbsent(
            new FileSystemTokenKey(user, directory.toUri().resolve("/")),
            unused -> {
              PrivilegedExceptionAction<Token<?>[]> requestTokens =
                  () ->
                      directory
                          .getFileSystem(connectionSpec.newConfiguration())
                          .addDelegationTokens(user.getShortUserName(), user.getCredentials());
              try {
                return List.of(user.doAs(requestTokens));
              } catch (IOException e) {
                throw new UncheckedIOException(
                    "The file system of %s issued no delegation token for the executors (%s)"
                        .formatted(directory, ExceptionTranslator.getRootMessage(e)),
                    e);
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException(e);
              }
            });
  }
}
