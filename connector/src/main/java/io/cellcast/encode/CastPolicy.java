package io.cellcast.encode;

import io.cellcast.config.SessionContext;
import java.io.Serializable;

/** The session's settings that a store assignment cast depends on. */
public record CastPolicy(String timeZone, boolean isStrict) implements Serializable {
  public static CastPolicy of(SessionContext session) {
    return new CastPolicy(session.getTimeZone().getId(), session.hasStrictStoreAssignment());
  }
}
