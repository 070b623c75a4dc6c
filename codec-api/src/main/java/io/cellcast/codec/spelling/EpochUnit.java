package io.cellcast.codec.spelling;

import java.util.Locale;

/** The unit of a stored epoch time. */
public enum EpochUnit {
  SECONDS(1_000_000L),
  MILLIS(1_000L),
  MICROS(1L),
  DAYS(86_400_000_000L);

  final long micros;

  EpochUnit(long micros) {
    this.micros = micros;
  }

  String toOptionValue() {
    return name().toLowerCase(Locale.ROOT);
  }
}
