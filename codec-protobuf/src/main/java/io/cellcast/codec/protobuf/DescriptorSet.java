package io.cellcast.codec.protobuf;

import com.google.protobuf.AnyProto;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.WrappersProto;
import io.cellcast.codec.Names;
import io.cellcast.codec.schema.TypePath;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A parsed descriptor set from {@code protoc -o}. Links only the files that the requested message
 * depends on.
 */
final class DescriptorSet {
  private static final String PROTOC_HINT = "generate one with protoc --include_imports -o FILE";

  /** Files that can be imported even if the descriptor set omits them. */
  private static final List<FileDescriptor> WELL_KNOWN_FILES =
      List.of(
          AnyProto.getDescriptor(),
          DescriptorProtos.getDescriptor(),
          DurationProto.getDescriptor(),
          EmptyProto.getDescriptor(),
          FieldMaskProto.getDescriptor(),
          StructProto.getDescriptor(),
          TimestampProto.getDescriptor(),
          WrappersProto.getDescriptor());

  private final Map<String, FileDescriptorProto> files = new LinkedHashMap<>();
  private final Map<String, String> fileNamesByMessage = new TreeMap<>();
  private final Map<String, FileDescriptor> linkedFiles = new HashMap<>();

  DescriptorSet(byte[] bytes) {
    try {
      FileDescriptorSet.parseFrom(bytes).getFileList().forEach(f -> files.put(f.getName(), f));
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException(
          "the descriptor is not a compiled descriptor set: " + PROTOC_HINT, e);
    }
    for (FileDescriptorProto file : files.values()) {
      String scope = file.getPackage().isEmpty() ? "" : file.getPackage() + ".";
      indexMessages(file.getMessageTypeList(), scope, file.getName());
    }
    if (fileNamesByMessage.isEmpty()) {
      throw new IllegalArgumentException("the descriptor set has no messages: " + PROTOC_HINT);
    }
  }

  private void indexMessages(List<DescriptorProto> messages, String scope, String file) {
    for (DescriptorProto message : messages) {
      if (!message.getOptions().getMapEntry()) {
        fileNamesByMessage.put(scope + message.getName(), file);
        indexMessages(message.getNestedTypeList(), scope + message.getName() + ".", file);
      }
    }
  }

  Descriptor findMessage(String requestedName) {
    String name =
        resolveFullName(requestedName.startsWith(".") ? requestedName.substring(1) : requestedName);
    return linkFile(fileNamesByMessage.getOrDefault(name, ""), 0).getMessageTypes().stream()
        .flatMap(DescriptorSet::flattenMessages)
        .filter(message -> message.getFullName().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static Stream<Descriptor> flattenMessages(Descriptor message) {
    return Stream.concat(
        Stream.of(message),
        message.getNestedTypes().stream().flatMap(DescriptorSet::flattenMessages));
  }

  private String resolveFullName(String requestedName) {
    List<String> names = List.copyOf(fileNamesByMessage.keySet());
    int index = Names.indexOf(requestedName, names);
    if (index >= 0) {
      return names.get(index);
    }
    String suffix = "." + requestedName;
    List<String> candidates =
        names.stream()
            .filter(
                n ->
                    n.regionMatches(true, n.length() - suffix.length(), suffix, 0, suffix.length()))
            .toList();
    if (candidates.size() == 1) {
      return candidates.get(0);
    }
    throw new IllegalArgumentException(
        candidates.isEmpty()
            ? "the descriptor has no message '%s'; use one of %s"
                .formatted(requestedName, TypePath.formatNames(names))
            : "'%s' is ambiguous and matches %s: use the full name"
                .formatted(requestedName, TypePath.formatNames(candidates)));
  }

  private FileDescriptor linkFile(String name, int depth) {
    FileDescriptor file = linkedFiles.get(name);
    if (file == null) {
      FileDescriptorProto proto = files.get(name);
      file = proto == null ? getWellKnownFile(name) : buildFile(proto, depth);
      linkedFiles.put(name, file);
    }
    return file;
  }

  private static FileDescriptor getWellKnownFile(String name) {
    return WELL_KNOWN_FILES.stream()
        .filter(file -> file.getName().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the descriptor set is missing import " + name + ": " + PROTOC_HINT));
  }

  private FileDescriptor buildFile(FileDescriptorProto proto, int depth) {
    if (depth > TypePath.MAX_DEPTH) {
      throw new IllegalArgumentException(
          "the imports of %s are circular or exceed the maximum depth of %d files"
              .formatted(proto.getName(), TypePath.MAX_DEPTH));
    }
    FileDescriptor[] imports = new FileDescriptor[proto.getDependencyCount()];
    for (int i = 0; i < imports.length; i++) {
      imports[i] = linkFile(proto.getDependency(i), depth + 1);
    }
    try {
      return FileDescriptor.buildFrom(proto, imports);
    } catch (DescriptorValidationException | RuntimeException e) {
      throw new IllegalArgumentException(
          proto.getName() + " in the descriptor set is not valid: " + e.getMessage(), e);
    }
  }
}
