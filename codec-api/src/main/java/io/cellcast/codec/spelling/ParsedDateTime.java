package io.cellcast.codec.spelling;

import java.time.LocalDate;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** A parsed date, time and zone. It is mutable, and reused for each cell. */
final class ParsedDateTime {
  long epochDay;
  long nanoOfDay;
  @Nullable ZoneId zone;

  /** The name from which {@link #zone} was parsed; null for a zone ID or an offset. */
  @Nullable ZoneName zoneName;

  LocalDate toLocalDate() {
    return LocalDate.ofEpochDay(epochDay);
  }
}
