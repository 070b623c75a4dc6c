package io.cellcast.hbase.security;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hbase.thirdparty.com.google.common.cache.Cache;
import org.apache.hbase.thirdparty.com.google.common.cache.CacheBuilder;
import org.jspecify.annotations.Nullable;

/** The user name and delegation tokens that are sent with a task. Never prints the tokens. */
public final class TaskCredentials implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Users by credential ID, for tasks in the driver's JVM. Values are weak references. */
  private static final Cache<UUID, UserGroupInformation> LOCAL_USERS_BY_ID =
      CacheBuilder.newBuilder().weakValues().build();

  private static final Cache<UserGroupInformation, UUID> IDS_BY_USER =
      CacheBuilder.newBuilder().weakKeys().build();

  /** One object for each name and token, since connections are shared by the user's identity. */
  private static final Cache<List<String>, UserGroupInformation> REMOTE_USER_CACHE =
      CacheBuilder.newBuilder().weakValues().build();

  private final UUID credentialId;
  private final String userName;
  private final @Nullable String hbaseToken;
  private final List<String> fileTokens;

  public TaskCredentials(UserGroupInformation user, TaskTokens.TokenSet tokens) {
    credentialId = IDS_BY_USER.asMap().computeIfAbsent(user, unused -> UUID.randomUUID());
    LOCAL_USERS_BY_ID.put(credentialId, user);
    userName = user.getShortUserName();
    hbaseToken = tokens.hbaseToken() == null ? null : encodeToken(tokens.hbaseToken());
    fileTokens = tokens.fileTokens().stream().map(TaskCredentials::encodeToken).toList();
  }

  /** Returns the user as which a task acts in this JVM. */
  public UserGroupInformation resolveUser() {
    UserGroupInformation localUser = LOCAL_USERS_BY_ID.getIfPresent(credentialId);
    if (localUser != null) {
      return localUser;
    }
    UserGroupInformation executorUser = UserAuthenticator.getCurrentUser();
    if (!executorUser.getShortUserName().equals(userName)) {
      return getRemoteUser(hbaseToken);
    }
    // Hadoop opens files as the thread's user, so only that user's tokens may be added to it.
    if (!UserAuthenticator.hasTicket(executorUser)) {
      fileTokens.forEach(token -> executorUser.addToken(decodeToken(token)));
    }
    if (hbaseToken == null) {
      return executorUser;
    }
    // Where Spark delivers tokens it also renews them, so its token is at least as recent.
    String clusterId = decodeToken(hbaseToken).getService().toString();
    return getRemoteUser(
        UserAuthenticator.findHBaseToken(executorUser, clusterId)
            .map(TaskCredentials::encodeToken)
            .orElse(hbaseToken));
  }

  private UserGroupInformation getRemoteUser(@Nullable String token) {
    return REMOTE_USER_CACHE
        .asMap()
        .computeIfAbsent(
            token == null ? List.of(userName) : List.of(userName, token),
            unused -> {
              UserGroupInformation user = UserGroupInformation.createRemoteUser(userName);
              if (token != null) {
                user.addToken(decodeToken(token));
              }
              return user;
            });
  }

  private static String encodeToken(Token<?> token) {
    try {
      return token.encodeToUrlString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Token<?> decodeToken(String encodedToken) {
    Token<?> token = new Token<>();
    try {
      token.decodeFromUrlString(encodedToken);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return token;
  }
}
