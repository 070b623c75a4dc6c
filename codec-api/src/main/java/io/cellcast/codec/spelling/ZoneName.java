package io.cellcast.codec.spelling;

import java.text.DateFormatSymbols;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransitionRule;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An English time zone name, such as {@code CST}, with the zones that use it. DateTimeFormatter
 * picks one of them arbitrarily, and ignores whether the name is of standard or daylight time.
 */
final class ZoneName {
  /** In the order of the columns of {@link DateFormatSymbols#getZoneStrings}. */
  private enum NameType {
    STANDARD,
    DAYLIGHT,
    GENERIC
  }

  /** A zone that uses the name. */
  record ZoneUsage(ZoneId zone, NameType nameType) {
    /** The JDK also has daylight names for zones that no longer change their clocks. */
    private boolean isInUse() {
      return nameType != NameType.DAYLIGHT || !zone.getRules().getTransitionRules().isEmpty();
    }

    private ZoneOffset getCurrentOffset() {
      return zone.getRules().getTransitionRules().stream()
          .map(ZoneOffsetTransitionRule::getOffsetAfter)
          .filter(offset -> nameType == NameType.DAYLIGHT)
          .max(Comparator.comparingInt(ZoneOffset::getTotalSeconds))
          .orElse(getStandardOffset(zone));
    }

    /** Returns the zone's standard or daylight offset, as the name specifies. */
    ZoneId resolveAt(LocalDateTime local) {
      if (nameType == NameType.GENERIC || hasPermanentDaylightTime(zone)) {
        return zone;
      }
      ZoneRules rules = zone.getRules();
      for (ZoneOffset offset : rules.getValidOffsets(local)) {
        if (rules.isDaylightSavings(local.toInstant(offset)) == (nameType == NameType.DAYLIGHT)) {
          return offset;
        }
      }
      int savingSeconds = nameType == NameType.DAYLIGHT ? 3600 : 0;
      ZoneOffset standard = rules.getStandardOffset(local.atZone(zone).toInstant());
      return ZoneOffset.ofTotalSeconds(standard.getTotalSeconds() + savingSeconds);
    }
  }

  // The JDK has only current names, so zones are compared by their offsets at a recent instant.
  private static final Instant REFERENCE_INSTANT = Instant.parse("2025-01-01T00:00:00Z");

  /** RFC 5322's names, by their first letter. */
  private static final Map<Character, String> RFC_5322_ZONES =
      Map.of(
          'E', "America/New_York",
          'C', "America/Chicago",
          'M', "America/Denver",
          'P', "America/Los_Angeles");

  private static final NavigableMap<String, ZoneName> BY_TEXT = indexNames();
  private static final int MAX_LENGTH =
      BY_TEXT.keySet().stream().mapToInt(String::length).max().orElse(0);

  private final String text;
  private final List<ZoneUsage> usages = new ArrayList<>();

  private ZoneName(String text) {
    this.text = text;
  }

  private static NavigableMap<String, ZoneName> indexNames() {
    NavigableMap<String, ZoneName> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Set<String> zoneIds = ZoneId.getAvailableZoneIds();
    for (String[] row : DateFormatSymbols.getInstance(Locale.US).getZoneStrings()) {
      // The ID is followed by a long and a short name for each NameType.
      for (int i = 1; i < row.length && zoneIds.contains(row[0]); i++) {
        if (row[i] != null && !row[i].isEmpty() && !row[i].matches("(GMT|UTC)([+-].*)?")) {
          names
              .computeIfAbsent(row[i], ZoneName::new)
              .usages
              .add(new ZoneUsage(ZoneId.of(row[0]), NameType.values()[(i - 1) / 2]));
        }
      }
    }
    return names;
  }

  /** The longest name that starts {@code text}, unless the id of {@code parsed} is longer. */
  static @Nullable ZoneName findPrefixOf(String text, ZoneId parsed) {
    String id = parsed.getId();
    int minLength = text.regionMatches(true, 0, id, 0, id.length()) ? id.length() : 1;
    for (int length = Math.min(MAX_LENGTH, text.length()); length >= minLength; length--) {
      ZoneName name = BY_TEXT.get(text.substring(0, length));
      if (name != null) {
        return name;
      }
    }
    return null;
  }

  /**
   * Resolves the name, given the {@code configured} time zone.
   *
   * @param parsed the JDK's choice, whose history counts if the name is unambiguous
   * @param option the name of the option that sets {@code configured}
   * @throws DateTimeException if the name remains ambiguous
   */
  ZoneUsage selectUsage(ZoneId configured, ZoneId parsed, String option) {
    return findUsageIn(configured)
        .or(() -> findRfc5322Usage(configured))
        .or(() -> findUsageWithOffset(getStandardOffset(configured), parsed))
        .orElseGet(() -> requireUnambiguousUsage(parsed, option));
  }

  private Optional<ZoneUsage> findUsageIn(ZoneId zone) {
    return usages.stream().filter(usage -> usage.zone.equals(zone)).findFirst();
  }

  private Optional<ZoneUsage> findUsageWithOffset(ZoneOffset offset, ZoneId preferred) {
    if (offset.equals(ZoneOffset.UTC)) {
      return Optional.empty(); // UTC is a default, so it does not imply Irish IST.
    }
    return findUsageIn(preferred)
        .filter(usage -> getStandardOffset(preferred).equals(offset))
        .or(
            () ->
                usages.stream()
                    .filter(usage -> getStandardOffset(usage.zone).equals(offset))
                    .findFirst());
  }

  private Optional<ZoneUsage> findRfc5322Usage(ZoneId configured) {
    // CST is also China Standard Time, so it is American only if the configured zone is.
    boolean isAmerican = configured.getId().matches("(America|US|Canada)/.*");
    return text.matches(isAmerican ? "[ECMP][SD]T" : "[EMP][SD]T|CDT")
        ? Optional.ofNullable(RFC_5322_ZONES.get(text.charAt(0)))
            .flatMap(id -> findUsageIn(ZoneId.of(id)))
        : Optional.empty();
  }

  private ZoneUsage requireUnambiguousUsage(ZoneId parsed, String option) {
    List<ZoneUsage> current = usages.stream().filter(ZoneUsage::isInUse).toList();
    List<ZoneUsage> candidates = current.isEmpty() ? usages : current;
    List<ZoneOffset> offsets =
        candidates.stream().map(ZoneUsage::getCurrentOffset).distinct().toList();
    if (offsets.size() > 1) {
      throw new DateTimeException(
          "the name %s is used by zones with the offsets %s, so set %s to the intended zone"
              .formatted(text, offsets, option));
    }
    return findUsageIn(parsed).orElse(candidates.get(0));
  }

  private static ZoneOffset getStandardOffset(ZoneId zone) {
    return hasPermanentDaylightTime(zone)
        ? zone.getRules().getOffset(REFERENCE_INSTANT)
        : zone.getRules().getStandardOffset(REFERENCE_INSTANT);
  }

  /** The JDK models Namibia so, though the zone has a standard name. */
  private static boolean hasPermanentDaylightTime(ZoneId zone) {
    ZoneRules rules = zone.getRules();
    return rules.getTransitionRules().isEmpty() && rules.isDaylightSavings(REFERENCE_INSTANT);
  }
}
