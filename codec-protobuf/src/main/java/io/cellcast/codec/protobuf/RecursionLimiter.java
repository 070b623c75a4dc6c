package io.cellcast.codec.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.cellcast.codec.schema.TypePath;
import io.cellcast.codec.schema.WireReader;
import java.util.HashSet;
import java.util.Set;

/**
 * Enforces the nesting limit in the unprojected parts of a recursive message. Other unprojected
 * messages are skipped by length, without parsing.
 */
final class RecursionLimiter {
  private final Set<Descriptor> boundedMessages = new HashSet<>();

  /** Returns whether values of {@code field} can exceed the nesting limit. */
  boolean isUnbounded(FieldDescriptor field) {
    return isUnbounded(field, 0);
  }

  private boolean isUnbounded(FieldDescriptor field, int depth) {
    if (!FieldDescriptors.isMessage(field) || boundedMessages.contains(field.getMessageType())) {
      return false;
    }
    if (depth == TypePath.MAX_DEPTH) {
      return true;
    }
    for (FieldDescriptor child : field.getMessageType().getFields()) {
      if (isUnbounded(child, depth + 1)) {
        return true;
      }
    }
    boundedMessages.add(field.getMessageType());
    return false;
  }

  /** Skips the value after {@code tag}, and checks the depth of its nested messages. */
  static void skipValue(FieldDescriptor field, int tag, WireReader in, int depth) {
    if (!FieldDescriptors.isMessage(field) || tag != Tags.of(field)) {
      Tags.skipValue(tag, in, depth);
      return;
    }
    int childDepth = WireReader.incrementDepth(depth);
    int previousLimit = Tags.enterMessage(tag, in);
    int childTag;
    while ((childTag = Tags.readTag(in, Tags.getEndTag(tag))) != Tags.END) {
      FieldDescriptor child =
          field.getMessageType().findFieldByNumber(Tags.getFieldNumber(childTag));
      if (child == null) {
        Tags.skipValue(childTag, in, childDepth);
      } else {
        skipValue(child, childTag, in, childDepth);
      }
    }
    in.popLimit(previousLimit);
  }
}
