package io.cellcast.codec.avro;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.schema.WireReader;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.avro.Schema;

/**
 * Skips a datum that is not projected. Adjacent fixed-width values are skipped at once, so the time
 * is linear in the cell's length, however large the expanded schema is.
 */
final class DatumSkipper {
  private enum WireEncoding {
    FIXED,
    VARINT,
    LENGTH_PREFIXED,
    UNION,
    BLOCKS,
    RECORD
  }

  private static final DatumSkipper[] NO_CHILDREN = {};
  private static final DatumSkipper VARINT = new DatumSkipper(WireEncoding.VARINT, 0, NO_CHILDREN);
  private static final DatumSkipper LENGTH_PREFIXED =
      new DatumSkipper(WireEncoding.LENGTH_PREFIXED, 0, NO_CHILDREN);

  // Not final, since a recursive record references itself before its children are planned.
  private WireEncoding encoding;
  private int width;
  private DatumSkipper[] children;

  private DatumSkipper(WireEncoding encoding, int width, DatumSkipper... children) {
    this.encoding = encoding;
    this.width = width;
    this.children = children;
  }

  private static DatumSkipper ofFixedWidth(long width) {
    return new DatumSkipper(
        WireEncoding.FIXED, (int) Math.min(width, Integer.MAX_VALUE), NO_CHILDREN);
  }

  /** Merges adjacent fixed-width skippers, and removes those of zero width. */
  static DatumSkipper[] coalesce(List<DatumSkipper> skippers) {
    List<DatumSkipper> coalesced = new ArrayList<>();
    for (DatumSkipper skipper : skippers) {
      int last = coalesced.size() - 1;
      if (skipper.encoding == WireEncoding.FIXED
          && last >= 0
          && coalesced.get(last).encoding == WireEncoding.FIXED) {
        coalesced.set(last, ofFixedWidth((long) coalesced.get(last).width + skipper.width));
      } else if (!skipper.isEmpty()) {
        coalesced.add(skipper);
      }
    }
    return coalesced.toArray(NO_CHILDREN);
  }

  /** Whether the datum has no bytes. Any other has at least one. */
  boolean isEmpty() {
    return encoding == WireEncoding.FIXED && width == 0;
  }

  static void skipAll(DatumSkipper[] skippers, WireReader in, int depth) {
    for (DatumSkipper skipper : skippers) {
      skipper.skip(in, depth);
    }
  }

  void skip(WireReader in, int depth) {
    if (encoding == WireEncoding.LENGTH_PREFIXED) {
      in.skip(in.readZigZag());
    } else if (encoding == WireEncoding.VARINT) {
      in.readVarint();
    } else if (encoding == WireEncoding.FIXED) {
      in.skip(width);
    } else {
      skipNested(in, depth);
    }
  }

  private void skipNested(WireReader in, int depth) {
    switch (encoding) {
      case UNION -> children[ValueReader.readIndex(in, children.length)].skip(in, depth);
      case RECORD -> skipAll(children, in, WireReader.incrementDepth(depth));
      default -> skipBlocks(in, WireReader.incrementDepth(depth));
    }
  }

  private void skipBlocks(WireReader in, int depth) {
    for (long count = in.readZigZag(); count != 0; count = in.readZigZag()) {
      if (count < 0) {
        in.skip(in.readZigZag());
      } else if (children.length > 0) {
        checkItemCount(count, in);
        for (long i = 0; i < count; i++) {
          skipAll(children, in, depth);
        }
      }
    }
  }

  /** Rejects a {@code count} of non-empty items that exceeds the remaining bytes. */
  static void checkItemCount(long count, WireReader in) {
    if (count > in.remaining()) {
      throw new BadCellException(
          "the cell is truncated or has another schema: expected %d items, but %d bytes remain"
              .formatted(count, in.remaining()));
    }
  }

  /** Creates the skippers for a writer's data and a reader's defaults. */
  static final class Planner {
    private final IdentityHashMap<Schema, DatumSkipper> records = new IdentityHashMap<>();

    /** Plans records in the order of their definitions, which bounds this class's recursion. */
    Planner(Schema writer, Schema reader) {
      plan(writer);
      plan(reader);
    }

    DatumSkipper plan(Schema schema) {
      return switch (schema.getType()) {
        case NULL -> ofFixedWidth(0);
        case BOOLEAN -> ofFixedWidth(1);
        case FLOAT -> ofFixedWidth(Float.BYTES);
        case DOUBLE -> ofFixedWidth(Double.BYTES);
        case FIXED -> ofFixedWidth(schema.getFixedSize());
        case INT, LONG, ENUM -> VARINT;
        case STRING, BYTES -> LENGTH_PREFIXED;
        case UNION ->
            new DatumSkipper(
                WireEncoding.UNION,
                0,
                schema.getTypes().stream().map(this::plan).toArray(DatumSkipper[]::new));
        case ARRAY ->
            new DatumSkipper(
                WireEncoding.BLOCKS, 0, coalesce(List.of(plan(schema.getElementType()))));
        case MAP ->
            new DatumSkipper(
                WireEncoding.BLOCKS,
                0,
                coalesce(List.of(LENGTH_PREFIXED, plan(schema.getValueType()))));
        case RECORD -> planRecord(schema);
      };
    }

    private DatumSkipper planRecord(Schema schema) {
      DatumSkipper skipper = new DatumSkipper(WireEncoding.RECORD, 0, NO_CHILDREN);
      DatumSkipper cached = records.putIfAbsent(schema, skipper);
      if (cached != null) {
        return cached;
      }
      List<DatumSkipper> fields = new ArrayList<>();
      for (Schema.Field field : schema.getFields()) {
        fields.add(plan(field.schema()));
      }
      skipper.children = coalesce(fields);
      if (fields.stream().allMatch(field -> field.encoding == WireEncoding.FIXED)) {
        skipper.encoding = WireEncoding.FIXED;
        skipper.width = skipper.children.length == 0 ? 0 : skipper.children[0].width;
      }
      return skipper;
    }
  }
}
