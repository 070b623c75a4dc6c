package io.cellcast.spark.catalog;

import io.cellcast.codec.Names;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.MappingOptions;
import io.cellcast.mapping.FieldDefinition;
import io.cellcast.mapping.FieldMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Applies the changes of one ALTER TABLE to a builder, preserving each field's storage location.
 */
final class TableChangeApplier {
  private final StoredMappingBuilder builder;
  private final Map<String, String> options;

  private TableChangeApplier(StoredMappingBuilder builder) {
    this.builder = builder;
    options = builder.getOptions();
  }

  static void apply(List<TableChange> changes, StoredMappingBuilder builder) {
    TableChangeApplier applier = new TableChangeApplier(builder);
    StructType previousSchema = builder.getFields();
    changes.forEach(applier::apply);
    applier.redeclareFields();
    // Remove the options of dropped fields last, because REPLACE COLUMNS drops every column and
    // then adds some again.
    List<String> remainingNames = List.of(builder.getFields().fieldNames());
    Stream.of(previousSchema.fieldNames())
        .filter(name -> Names.indexOf(name, remainingNames) < 0)
        .forEach(
            name ->
                builder.updateDefinition(
                    previousSchema,
                    definition -> definition.withField(name, unused -> FieldDefinition.DEFAULT)));
  }

  private void apply(TableChange change) {
    if (change instanceof TableChange.SetProperty set) {
      builder.setProperty(set.property(), set.value());
    } else if (change instanceof TableChange.RemoveProperty remove) {
      builder.removeProperty(remove.property());
    } else if (change instanceof TableChange.ColumnChange column) {
      if (column instanceof TableChange.RenameColumn rename) {
        moveOptions(rename);
      }
      builder.setFields(ColumnChanges.applyChange(column, builder.getFields()));
    } else {
      throw new IllegalArgumentException(
          "Unsupported table change. Only the columns and options of an HBase table can be changed.");
    }
  }

  /** {@code sparkField} adds or retypes fields in the statement that sets their options. */
  private void redeclareFields() {
    StructType declared =
        ConnectorOptions.of(options).find(MappingOptions.SPARK_FIELD).orElseGet(StructType::new);
    options.remove(MappingOptions.SPARK_FIELD.name());
    List<StructField> fields = new ArrayList<>(List.of(builder.getFields().fields()));
    for (StructField field : declared.fields()) {
      int index = Names.indexOf(field.name(), fields.stream().map(StructField::name).toList());
      if (index < 0) {
        fields.add(field);
      } else {
        // The name is the qualifier, so a different letter case would address a different cell.
        fields.set(
            index,
            new StructField(fields.get(index).name(), field.dataType(), true, field.metadata()));
      }
    }
    builder.setFields(DataTypes.createStructType(fields));
  }

  private void moveOptions(TableChange.RenameColumn rename) {
    String oldName = rename.fieldNames()[0];
    String newName = rename.newName();
    if (rename.fieldNames().length > 1) {
      throw new IllegalArgumentException(
          "A nested field cannot be renamed, because its codec resolves it by name. Use a view.");
    }
    if (Stream.of(oldName, newName).anyMatch(TableChangeApplier::isReserved)) {
      throw new IllegalArgumentException(
          "Cannot rename a column from or to the reserved names %s and %s. Add or drop the column, or use a view."
              .formatted(FieldMapping.ROWKEY, FieldMapping.TIMESTAMP));
    }
    builder.updateDefinition(
        builder.getFields(), definition -> definition.withRenamedField(oldName, newName));
  }

  private static boolean isReserved(String name) {
    return name.equalsIgnoreCase(FieldMapping.ROWKEY)
        || name.equalsIgnoreCase(FieldMapping.TIMESTAMP);
  }
}
