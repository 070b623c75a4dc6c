package io.cellcast.spark.write;

import io.cellcast.config.FamilySettings;
import io.cellcast.config.SessionContext;
import io.cellcast.config.WriteConfig;
import io.cellcast.sampling.MappingValidator.Operation;
import io.cellcast.sampling.ResolvedTable;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.apache.spark.sql.types.StructType;

/**
 * Runs writes to one table with fixed options: the single entry point for saves, INSERTs and
 * streams.
 */
public final class WriteExecutor {
  /**
   * The capabilities of a table that writes through {@link #newWriteBuilder}. With BATCH_WRITE as
   * well, {@code save()} would reject two save modes.
   */
  public static final Set<TableCapability> CAPABILITIES =
      Set.of(
          TableCapability.V1_BATCH_WRITE,
          TableCapability.STREAMING_WRITE,
          TableCapability.TRUNCATE);

  private final WriteConfig config;
  private final SessionContext session;
  private final TableResolver resolver;
  private final TableFactory tableFactory;

  /** Resolves the target of a write, whose mapping can depend on the input's schema. */
  public interface TableResolver {
    ResolvedTable resolve(StructType inputSchema);

    /** Whether a schema or {@code sparkField} declares the types, rather than the input. */
    boolean declaresTypes(StructType inputSchema, boolean isStream);

    /** The settings that the column families of an existing table must have. */
    FamilySettings getRequiredFamilySettings();
  }

  /** Has the contract of {@link TableCreator#createIfMissing}. */
  public interface TableFactory {
    boolean createIfMissing(ResolvedTable table, InputDesign inputDesign);
  }

  public WriteExecutor(WriteConfig config, SessionContext session, TableResolver resolver) {
    this(config, session, resolver, TableCreator::createIfMissing);
  }

  private WriteExecutor(
      WriteConfig config,
      SessionContext session,
      TableResolver resolver,
      TableFactory tableFactory) {
    this.config = config;
    this.session = session;
    this.resolver = resolver;
    this.tableFactory = tableFactory;
  }

  /** Returns an executor whose table {@code factory} creates. */
  public WriteExecutor withTableFactory(TableFactory factory) {
    return new WriteExecutor(config, session, resolver, factory);
  }

  /** Implements {@code SupportsWrite.newWriteBuilder}. */
  public WriteBuilder newWriteBuilder(StructType inputSchema) {
    return new HBaseWriteBuilder(this, inputSchema, false);
  }

  /** Runs an INSERT, and refreshes the cached queries of the table. */
  public void insert(Dataset<Row> input, boolean isOverwrite) {
    save(input, isOverwrite ? SaveMode.Overwrite : SaveMode.Append);
    CachedReads.refreshTable(resolver.resolve(input.schema()).client(), session);
  }

  /** Writes {@code input}, whose columns are matched to the fields by name. */
  public void save(Dataset<Row> input, SaveMode mode) {
    ResolvedTable table = resolver.resolve(input.schema());
    WritePlan plan = WritePlan.of(table, input.schema(), session);
    VersionedInputValidator.requireTimestamps(input);
    IncrementValidator.validateWrite(plan, mode == SaveMode.Overwrite, session);
    if (mode == SaveMode.Overwrite) {
      Overwrite.validateOptions(table);
    }
    SplitPlanner splitPlanner = new SplitPlanner(input, plan, session);
    boolean created =
        tableFactory.createIfMissing(table, InputDesign.of(input, plan, splitPlanner));
    boolean alreadyExists = !created && !config.isUpsert();
    if (alreadyExists && mode == SaveMode.Ignore) {
      return;
    }
    if (alreadyExists && mode == SaveMode.ErrorIfExists) {
      throw new IllegalArgumentException(
          "Table '%s' already exists. Use mode(\"append\") to upsert into it."
              .formatted(plan.table().name()));
    }
    boolean isOverwrite = mode == SaveMode.Overwrite && !created;
    table.validateForWrites(
        isOverwrite ? Operation.OVERWRITE : getOperation(input.schema(), false));
    if (!created) {
      ExistingTableValidator.validate(table, resolver.getRequiredFamilySettings());
    }
    WritePlan finalPlan = plan.withExistingMarkerFamily();
    if (!isOverwrite && !config.isBulkLoad()) {
      InputBarrier.forInput(input, finalPlan.table())
          .runWrite(
              input,
              rows ->
                  V1ToV2WriteAdapter.runWrite(
                      limitPartitions(rows), finalPlan.table(), new MutationWrite(finalPlan)));
      return;
    }
    try (BulkLoad bulkLoad = new BulkLoad(finalPlan)) {
      if (isOverwrite) {
        Overwrite overwrite = new Overwrite(finalPlan.table());
        overwrite.verifySnapshotPermission();
        bulkLoad.verifyStagingAccess();
        List<String> stagedFiles = bulkLoad.stageFiles(input, splitPlanner);
        overwrite.replaceTable(() -> bulkLoad.loadFiles(stagedFiles));
      } else {
        bulkLoad.loadFiles(bulkLoad.stageFiles(input, splitPlanner));
      }
    }
  }

  private Dataset<Row> limitPartitions(Dataset<Row> input) {
    return config.maxPartitionCount() > 0 ? input.coalesce(config.maxPartitionCount()) : input;
  }

  /** The value of {@code numPartitions}; 0 if it is not set. */
  int getMaxPartitionCount() {
    return config.maxPartitionCount();
  }

  /** The columns of {@code inputSchema} that make up the row key. */
  List<String> findKeyColumns(StructType inputSchema) {
    return WritePlan.of(resolver.resolve(inputSchema), inputSchema, session)
        .newEncoder()
        .getKeyColumns();
  }

  InputBarrier createStreamBarrier(StructType inputSchema) {
    return InputBarrier.forCurrentStream(resolver.resolve(inputSchema).client(), session);
  }

  StreamingWrite newStreamingWrite(StructType inputSchema) {
    if (config.isBulkLoad()) {
      throw new IllegalArgumentException(
          "A stream cannot bulk load. Remove option bulkLoad, or save each batch in foreachBatch.");
    }
    ResolvedTable table = resolver.resolve(inputSchema);
    WritePlan plan = WritePlan.of(table, inputSchema, session);
    IncrementValidator.validateWrite(plan, false, session);
    if (!table.isValidatedForWrites() && !tableFactory.createIfMissing(table, InputDesign.NONE)) {
      ExistingTableValidator.validate(table, resolver.getRequiredFamilySettings());
    }
    table.validateForWrites(getOperation(inputSchema, true));
    return new MutationWrite(plan.withExistingMarkerFamily());
  }

  private Operation getOperation(StructType inputSchema, boolean isStream) {
    return resolver.declaresTypes(inputSchema, isStream)
        ? Operation.TYPED_WRITE
        : Operation.UNTYPED_WRITE;
  }
}
