package io.cellcast.sampling;

import static java.util.stream.Collectors.joining;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.ReadConfig;
import io.cellcast.config.ReadOptions;
import io.cellcast.config.ScanBounds;
import io.cellcast.errors.InvalidMappingException;
import io.cellcast.errors.PermissionDeniedException;
import io.cellcast.mapping.CellLayout;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;

/**
 * Validates a mapping against its table's descriptor and a sample of its rows. Further samples are
 * read only when the first leaves a check undecided.
 */
public final class MappingValidator {
  /** The use of a mapping, which selects the checks that apply. */
  public enum Operation {
    READ,
    /** An append or stream whose types a schema or {@code sparkField} declares. */
    TYPED_WRITE,
    /** An append or stream that takes its types from the DataFrame. */
    UNTYPED_WRITE,
    /** Replaces every row, so the stored columns and their types do not constrain it. */
    OVERWRITE
  }

  private static final int SAMPLE_ROW_COUNT = 100;
  private static final int MAX_CELLS_PER_FAMILY = 1000;

  private final TableMapping mapping;
  private final ReadConfig config;
  private final Operation operation;
  private final Optional<TableDescriptor> descriptor;
  private final RowSampler sampler;
  private final SampleAnalyzer analyzer;

  private MappingValidator(ResolvedTable table, Operation operation) {
    mapping = table.mapping();
    config = table.readConfig();
    this.operation = operation;
    descriptor = table.source().findDescriptor();
    sampler = RowSampler.of(table);
    analyzer = new SampleAnalyzer(mapping, config, operation);
  }

  /** Throws if the mapping is likely to misread the table. The planner needs the sample anyway. */
  static SampleStatistics validateRead(ResolvedTable table) {
    ScanBounds.requireUnquotedKeyBounds(table.readConfig().explicitOptions());
    MappingValidator validator = new MappingValidator(table, Operation.READ);
    validator.requireFamilies();
    int keyRunCount = validator.sampleMappedFamilies();
    if (validator.config.validatesMapping()) {
      validator.requirePhoenixCodec();
      validator.requireNoErrors();
    }
    return validator.analyzer.toStatistics(keyRunCount);
  }

  /** Throws if a write would corrupt the table. Without READ permission, nothing is sampled. */
  static void validateWrite(ResolvedTable table, Operation operation) {
    MappingValidator validator = new MappingValidator(table, operation);
    validator.requireFamilies();
    if (validator.config.validatesMapping()) {
      runIfPermitted(validator::sampleMappedFamilies);
    }
    validator.rejectPhoenixTable("write", validator.analyzer.hasPhoenixMarker());
    if (validator.config.validatesMapping()) {
      validator.requireNoErrors();
    }
  }

  /** Throws if the mapping is likely to misread the table, or Phoenix manages the table. */
  public static void validateRowLevelOperation(ResolvedTable table, String statement) {
    if (table.mapping().isCellLayout()) {
      throw new IllegalArgumentException(
          "%s changes whole rows, and table '%s' has layout=cells. INSERT a cell to change it, with a NULL _value to delete it."
              .formatted(statement, table.mapping().table()));
    }
    new MappingValidator(table, Operation.READ)
        .rejectPhoenixTable(statement, table.getSampleForScan().hasPhoenixMarker());
  }

  private void requireFamilies() {
    Optional<List<ImmutableBytes>> families = getTableFamilies();
    for (ImmutableBytes family : mapping.getFamilies()) {
      if (families.isPresent() && !families.get().contains(family)) {
        throw new InvalidMappingException(
            ("Table '%s' has no column family '%s'. Set option family or column.<field> to one"
                    + " of %s%s")
                .formatted(mapping.table(), family, families.get(), suggestColumns(family)));
      }
    }
  }

  /** Suggestions for the fields in {@code missingFamily}, each with a leading separator. */
  private String suggestColumns(ImmutableBytes missingFamily) {
    if (!config.validatesMapping()) {
      return "";
    }
    sampleCellKeys(List.of(), scan -> {}, analyzer::addUnmappedColumns);
    return analyzer.getColumnErrors(location -> location.family().equals(missingFamily)).stream()
        .map(error -> ". " + error)
        .collect(joining());
  }

  private void rejectPhoenixTable(String statement, boolean sampleHasMarker) {
    if (descriptor.filter(PhoenixDetector::hasCoprocessor).isPresent()
        || (config.validatesMapping() && (sampleHasMarker || findPhoenixMarker()))) {
      throw new IllegalArgumentException(
          ("Phoenix manages table '%1$s', and this %2$s would bypass its indexes. Run the"
                  + " %2$s through Phoenix.")
              .formatted(mapping.table(), statement));
    }
  }

  /** Coprocessors do not indicate the encoding: a Phoenix view adds them to any table. */
  private void requirePhoenixCodec() {
    if (mapping.declaresFields()
        && !CellLayout.isRaw(mapping)
        && mapping.definition().codec() == null
        && mapping.fields().stream().noneMatch(FieldMapping::isCodecExplicit)
        && (analyzer.hasPhoenixMarker() || findPhoenixMarker())) {
      throw createException(
          List.of(
              "The rows have Phoenix's marker cell, and Phoenix has its own encodings: set"
                  + " codec=phoenix, or another explicit codec"));
    }
  }

  /** Searches the unmapped families. Every Phoenix row has the marker, so one row is enough. */
  private boolean findPhoenixMarker() {
    if (mayHaveUnmappedFamilies()) {
      runIfPermitted(
          () ->
              sampler.sampleRows(
                  1,
                  getUnmappedFamilies(),
                  scan -> scan.setFilter(PhoenixDetector.createMarkerFilter()),
                  analyzer::addPhoenixMarkers));
    }
    return analyzer.hasPhoenixMarker();
  }

  private void requireNoErrors() {
    List<String> errors = new ArrayList<>(analyzer.getValueErrors());
    if (operation != Operation.OVERWRITE && analyzer.hasMissingFields()) {
      if (mayHaveUnmappedFamilies()) {
        sampleCellKeys(getUnmappedFamilies(), scan -> {}, analyzer::addUnmappedColumns);
      }
      errors.addAll(analyzer.getColumnErrors(location -> true));
    }
    if (mapping.rowKey().hasComputedBytes()) {
      // A single region's sample is all in bucket 0, which also fits a smaller bucket count.
      runIfPermitted(
          () ->
              sampler.sampleOutermostKeys(
                  SAMPLE_ROW_COUNT, mapping.getFamilies(), analyzer::verifyComputedBytes));
    }
    analyzer.getKeyError().ifPresent(errors::add);
    if (operation == Operation.READ && !analyzer.getTimeBoundErrors().isEmpty()) {
      // The bound may select older versions than the newest, which is all that was sampled.
      sampleCellKeys(mapping.getFamilies(), Scan::readAllVersions, analyzer::addTimestamps);
      errors.addAll(analyzer.getTimeBoundErrors());
    }
    if (!errors.isEmpty()) {
      throw createException(errors);
    }
  }

  private InvalidMappingException createException(List<String> errors) {
    return new InvalidMappingException(
        ("The mapping does not match the sampled rows of table '%s'. %s. If the mapping is"
                + " correct, set validateMapping=false.")
            .formatted(mapping.table(), String.join(". ", errors)));
  }

  private int sampleMappedFamilies() {
    return sampleRegions(mapping.getFamilies(), scan -> {}, analyzer::addRow);
  }

  private int sampleRegions(
      List<ImmutableBytes> families, Consumer<Scan> scanCustomizer, Consumer<Cell[]> cellConsumer) {
    int rowCount = config.explicitOptions().find(ReadOptions.SAMPLE_ROWS).orElse(SAMPLE_ROW_COUNT);
    return sampler.sampleRegions(
        RowSampler.Purpose.VALIDATION, rowCount, families, scanCustomizer, cellConsumer);
  }

  /** Samples cells without their values. */
  private void sampleCellKeys(
      List<ImmutableBytes> families, Consumer<Scan> scanCustomizer, Consumer<Cell[]> rowConsumer) {
    Consumer<Scan> keysOnly =
        scan ->
            scan.setFilter(new KeyOnlyFilter()).setMaxResultsPerColumnFamily(MAX_CELLS_PER_FAMILY);
    runIfPermitted(() -> sampleRegions(families, keysOnly.andThen(scanCustomizer), rowConsumer));
  }

  private Optional<List<ImmutableBytes>> getTableFamilies() {
    return descriptor.map(
        table -> table.getColumnFamilyNames().stream().map(ImmutableBytes::of).toList());
  }

  /** Empty, which selects all column families in a scan, if the descriptor is unavailable. */
  private List<ImmutableBytes> getUnmappedFamilies() {
    return getTableFamilies().orElse(List.of()).stream()
        .filter(family -> !mapping.getFamilies().contains(family))
        .toList();
  }

  private boolean mayHaveUnmappedFamilies() {
    return !mapping.getFamilies().isEmpty()
        && (descriptor.isEmpty() || !getUnmappedFamilies().isEmpty());
  }

  /** A user may lack READ permission on the table, or on the families that are not mapped. */
  private static void runIfPermitted(Runnable sampling) {
    try {
      sampling.run();
    } catch (PermissionDeniedException e) {
      // Validation continues without this sample.
    }
  }
}
