package io.cellcast.sampling;

import io.cellcast.mapping.FieldLocation;
import io.cellcast.sampling.CodecSelector.Selection;
import org.apache.spark.sql.types.DataType;

/** A field with the codec that its {@code valueCount} sampled values selected. */
record InferredField(
    String name, FieldLocation location, DataType type, Selection selection, int valueCount) {}
