package io.cellcast.bundle;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Finds linkage errors by static analysis of bytecode. */
final class LinkageChecker {
  private final ClassLoader classpath;
  private final Map<String, Optional<ClassNode>> classes = new HashMap<>();
  private final Set<String> errors = new TreeSet<>();

  LinkageChecker(ClassLoader classpath) {
    this.classpath = classpath;
  }

  static boolean isCellcastClass(String name) {
    return name.startsWith("io/cellcast/") && !name.contains("/shaded/");
  }

  List<String> findErrors(String name) {
    errors.clear();
    ClassNode type = findClass(name).orElseThrow();
    checkInheritance(type);
    for (MethodNode method : type.methods) {
      checkType(Type.getType(method.desc));
      method.instructions.forEach(this::checkInstruction);
      method.tryCatchBlocks.stream().filter(b -> b.type != null).forEach(b -> findClass(b.type));
    }
    return errors.stream().map(error -> name + ": " + error).toList();
  }

  private void checkInstruction(AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode call) {
      boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
      checkMethod(call.owner, call.name, call.desc, call.itf, isStatic);
    } else if (instruction instanceof FieldInsnNode reference) {
      if (getTypeHierarchy(reference.owner).stream()
          .flatMap(type -> type.fields.stream())
          .noneMatch(
              field -> field.name.equals(reference.name) && field.desc.equals(reference.desc))) {
        errors.add("no field " + reference.owner + "." + reference.name + " " + reference.desc);
      }
    } else if (instruction instanceof TypeInsnNode reference) {
      checkType(Type.getObjectType(reference.desc));
    } else if (instruction instanceof LdcInsnNode constant && constant.cst instanceof Type type) {
      checkType(type);
    } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
      checkType(Type.getType(lambda.desc));
      for (Object argument : lambda.bsmArgs) {
        if (argument instanceof Handle handle && handle.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
          boolean isStatic = handle.getTag() == Opcodes.H_INVOKESTATIC;
          checkMethod(
              handle.getOwner(),
              handle.getName(),
              handle.getDesc(),
              handle.isInterface(),
              isStatic);
        }
      }
    }
  }

  private void checkMethod(
      String owner, String name, String descriptor, boolean isInterfaceCall, boolean isStatic) {
    // Arrays have no class file, and method handles are signature polymorphic.
    if (owner.startsWith("[") || owner.startsWith("java/lang/invoke/")) {
      return;
    }
    List<ClassNode> hierarchy = getTypeHierarchy(owner);
    if (!hierarchy.isEmpty()
        && hasAnyFlag(hierarchy.get(0).access, ACC_INTERFACE) != isInterfaceCall) {
      errors.add(owner + " is " + (isInterfaceCall ? "not " : "") + "an interface");
    }
    if (streamMethods(hierarchy.stream().limit(name.equals("<init>") ? 1 : hierarchy.size()))
        .filter(method -> hasAnyFlag(method.access, ACC_STATIC) == isStatic)
        .noneMatch(method -> getSignature(method).equals(name + descriptor))) {
      errors.add("no method " + owner + "." + name + descriptor);
    }
  }

  private void checkInheritance(ClassNode type) {
    List<ClassNode> hierarchy = getTypeHierarchy(type.name);
    List<String> declared = type.methods.stream().map(LinkageChecker::getSignature).toList();
    List<String> implemented =
        streamMethods(hierarchy.stream())
            .filter(method -> !hasAnyFlag(method.access, ACC_ABSTRACT))
            .map(LinkageChecker::getSignature)
            .toList();
    for (MethodNode inherited : streamMethods(hierarchy.stream().skip(1)).toList()) {
      String signature = getSignature(inherited);
      if (hasAnyFlag(inherited.access, ACC_FINAL)
          && !hasAnyFlag(inherited.access, ACC_PRIVATE | ACC_STATIC)
          && declared.contains(signature)) {
        errors.add("overrides final " + signature);
      }
      if (hasAnyFlag(inherited.access, ACC_ABSTRACT)
          && !hasAnyFlag(type.access, ACC_ABSTRACT)
          && !implemented.contains(signature)) {
        errors.add("does not implement " + signature);
      }
    }
  }

  private void checkType(Type type) {
    switch (type.getSort()) {
      case Type.OBJECT -> findClass(type.getInternalName());
      case Type.ARRAY -> checkType(type.getElementType());
      case Type.METHOD -> {
        checkType(type.getReturnType());
        Stream.of(type.getArgumentTypes()).forEach(this::checkType);
      }
      default -> {}
    }
  }

  /** Returns the class {@code name}, followed by all its supertypes. */
  private List<ClassNode> getTypeHierarchy(String name) {
    List<ClassNode> hierarchy = new ArrayList<>();
    findClass(name)
        .ifPresent(
            type -> {
              hierarchy.add(type);
              Stream.concat(Stream.ofNullable(type.superName), type.interfaces.stream())
                  .forEach(parent -> hierarchy.addAll(getTypeHierarchy(parent)));
            });
    return hierarchy;
  }

  private Optional<ClassNode> findClass(String name) {
    Optional<ClassNode> type = classes.computeIfAbsent(name, this::readClass);
    if (type.isEmpty()) {
      errors.add("no class " + name);
    }
    return type;
  }

  private Optional<ClassNode> readClass(String name) {
    try (InputStream in = classpath.getResourceAsStream(name + ".class")) {
      if (in == null) {
        return Optional.empty();
      }
      ClassNode type = new ClassNode();
      new ClassReader(in).accept(type, isCellcastClass(name) ? 0 : ClassReader.SKIP_CODE);
      return Optional.of(type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Stream<MethodNode> streamMethods(Stream<ClassNode> types) {
    return types.flatMap(type -> type.methods.stream());
  }

  private static String getSignature(MethodNode method) {
    return method.name + method.desc;
  }

  private static boolean hasAnyFlag(int access, int flags) {
    return (access & flags) != 0;
  }
}
