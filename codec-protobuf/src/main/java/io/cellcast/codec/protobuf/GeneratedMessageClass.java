package io.cellcast.codec.protobuf;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Extracts the descriptor of a class that protoc generated. It uses reflection, because that class
 * links to another copy of the protobuf runtime than this codec does.
 */
final class GeneratedMessageClass {
  private GeneratedMessageClass() {}

  static Descriptor loadDescriptor(String className) {
    try {
      Object message = loadClass(className).getMethod("getDescriptor").invoke(null);
      Map<Object, FileDescriptorProto> filesByName = new LinkedHashMap<>();
      collectFiles(invokeGetter(message, "getFile"), filesByName);
      return new DescriptorSet(
              FileDescriptorSet.newBuilder().addAllFile(filesByName.values()).build().toByteArray())
          .findMessage((String) invokeGetter(message, "getFullName"));
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(
          "messageClassName '%s' is not on the classpath: pass its jar in --jars"
              .formatted(className),
          e);
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(
          "messageClassName '%s' is not a message class that protoc generated for the full Java runtime"
              .formatted(className),
          e);
    } catch (ReflectiveOperationException | IOException | LinkageError e) {
      throw new IllegalArgumentException(
          "cannot load messageClassName '%s' (%s): pass the protobuf runtime that it requires in --jars, or use descFilePath"
              .formatted(className, e.getCause() == null ? e : e.getCause()),
          e);
    }
  }

  /** Accepts a nested class as both {@code Outer.Inner} and {@code Outer$Inner}. */
  private static Class<?> loadClass(String name) throws ClassNotFoundException {
    try {
      return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
    } catch (ClassNotFoundException e) {
      int dotIndex = name.lastIndexOf('.');
      if (dotIndex < 0) {
        throw e;
      }
      return loadClass(name.substring(0, dotIndex) + '$' + name.substring(dotIndex + 1));
    }
  }

  private static void collectFiles(Object file, Map<Object, FileDescriptorProto> filesByName)
      throws ReflectiveOperationException, IOException {
    Object name = invokeGetter(file, "getName");
    if (!filesByName.containsKey(name)) {
      filesByName.put(
          name,
          FileDescriptorProto.parseFrom(
              (byte[]) invokeGetter(invokeGetter(file, "toProto"), "toByteArray")));
      for (Object dependency : (List<?>) invokeGetter(file, "getDependencies")) {
        collectFiles(dependency, filesByName);
      }
    }
  }

  private static Object invokeGetter(Object target, String name)
      throws ReflectiveOperationException {
    return target.getClass().getMethod(name).invoke(target);
  }
}
