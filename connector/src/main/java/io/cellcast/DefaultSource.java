package io.cellcast;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.ReadOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.spark.HBaseTable;
import io.cellcast.spark.catalog.MetastoreTable;
import io.cellcast.spark.changes.ChangeFeedTable;
import io.cellcast.spark.changes.ChangeStream;
import io.cellcast.spark.compat.CallStack;
import io.cellcast.spark.compat.ScalaInterop;
import io.cellcast.spark.extension.SessionCatalogGuard;
import io.cellcast.spark.extension.SessionRules;
import io.cellcast.spark.v1.MetastoreRelation;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.streaming.Source;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.sources.RelationProvider;
import org.apache.spark.sql.sources.SchemaRelationProvider;
import org.apache.spark.sql.sources.StreamSourceProvider;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * The {@code hbase} data source. Spark instantiates it to look up any format, so its constructor
 * loads no HBase class.
 */
public class DefaultSource
    implements TableProvider,
        CreatableRelationProvider,
        RelationProvider,
        SchemaRelationProvider,
        StreamSourceProvider,
        DataSourceRegister {
  private static final String SQL_ON_FILE_RULE =
      "org.apache.spark.sql.execution.datasources.ResolveSQLOnFile";
  private static final int MAX_LOOKUP_STACK_DEPTH = 30;

  /** The table whose schema Spark has just inferred, and which it requests next. */
  private @Nullable Table inferredTable;

  @Override
  public String shortName() {
    // Spark tries a missing table `hbase.t` as a file format and a path. Unless no source has that
    // name, it reports an unsupported format instead of the missing table.
    return CallStack.containsClass(SQL_ON_FILE_RULE, MAX_LOOKUP_STACK_DEPTH)
        ? getClass().getName()
        : getFormatName();
  }

  String getFormatName() {
    return "hbase";
  }

  @Override
  public boolean supportsExternalMetadata() {
    return true;
  }

  @Override
  @SuppressWarnings("deprecation") // Every table implements schema().
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    inferredTable = createTable(options.asCaseSensitiveMap(), new StructType());
    return inferredTable.schema();
  }

  @Override
  public Table getTable(
      StructType schema, Transform[] partitioning, Map<String, String> properties) {
    SessionRules.install(SessionContext.capture().getSession());
    Table table = inferredTable != null ? inferredTable : createTable(properties, schema);
    inferredTable = null;
    return table;
  }

  private static Table createTable(Map<String, String> properties, StructType schema) {
    Map<String, String> metastoreOptions = MetastoreTable.extractOptions(properties);
    ConnectorOptions options = ConnectorOptions.of(properties);
    if (metastoreOptions.isEmpty() && options.isSet(ReadOptions.CHANGES_SINCE)) {
      return new ChangeFeedTable(options, schema, SessionContext.capture());
    }
    return metastoreOptions.isEmpty()
        ? new HBaseTable(options, schema, SessionContext.capture())
        : new MetastoreTable(
            ConnectorOptions.of(metastoreOptions), schema, properties, SessionContext.capture());
  }

  /** The entry point for a table of Spark 3.5's session catalog. */
  @Override
  public BaseRelation createRelation(
      SQLContext context,
      scala.collection.immutable.Map<String, String> parameters,
      StructType schema) {
    SessionCatalogGuard.checkCaller();
    SessionRules.install(context.sparkSession());
    return new MetastoreRelation(context, toConnectorOptions(parameters), schema);
  }

  @Override
  public BaseRelation createRelation(
      SQLContext context, scala.collection.immutable.Map<String, String> parameters) {
    return createRelation(context, parameters, new StructType());
  }

  /** The entry point for {@code save()}, in every save mode. */
  @Override
  public BaseRelation createRelation(
      SQLContext context,
      SaveMode mode,
      scala.collection.immutable.Map<String, String> parameters,
      Dataset<Row> dataFrame) {
    ConnectorOptions options = toConnectorOptions(parameters);
    if (options.getRaw("__partition_columns") != null) {
      throw new IllegalArgumentException(
          "Cannot use partitionBy, because HBase partitions a table by its row key. Remove it, and set options rowkey and splitKeys.");
    }
    SessionContext session = SessionContext.capture();
    new HBaseTable(options, new StructType(), session)
        .newWriteExecutor(Map.of(), session)
        .save(dataFrame, mode);
    return new BaseRelation() {
      @Override
      public SQLContext sqlContext() {
        return context;
      }

      @Override
      public StructType schema() {
        return dataFrame.schema();
      }
    };
  }

  @Override
  public Tuple2<String, StructType> sourceSchema(
      SQLContext context,
      scala.Option<StructType> schema,
      String providerName,
      scala.collection.immutable.Map<String, String> parameters) {
    return new Tuple2<>(
        getFormatName(),
        ChangeStream.getSchema(
            toConnectorOptions(parameters),
            schema.getOrElse(StructType::new),
            SessionContext.capture()));
  }

  /** The entry point for {@code readStream}. */
  @Override
  public Source createSource(
      SQLContext context,
      String metadataPath,
      scala.Option<StructType> schema,
      String providerName,
      scala.collection.immutable.Map<String, String> parameters) {
    return new ChangeStream(
        context,
        toConnectorOptions(parameters),
        schema.getOrElse(StructType::new),
        metadataPath,
        SessionContext.capture());
  }

  /**
   * Spark 4 calls this for each DataFrame column. The codecs validate the types instead, with more
   * specific errors.
   */
  public boolean supportsDataType(DataType type) {
    return true;
  }

  /** Converts the parameters of a V1 call, preserving the letter case of their names. */
  private static ConnectorOptions toConnectorOptions(
      scala.collection.immutable.Map<String, String> parameters) {
    var originalParameters =
        parameters instanceof CaseInsensitiveMap<String> map ? map.originalMap() : parameters;
    return ConnectorOptions.of(ScalaInterop.toJavaMap(originalParameters));
  }

  /**
   * The same source under the name {@code cellcast}, for a classpath on which another source
   * registers {@code hbase}.
   */
  public static final class Cellcast extends DefaultSource {
    @Override
    String getFormatName() {
      return "cellcast";
    }
  }
}
