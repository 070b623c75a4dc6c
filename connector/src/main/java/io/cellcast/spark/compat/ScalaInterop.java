package io.cellcast.spark.compat;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import scala.collection.immutable.$colon$colon;
import scala.collection.immutable.List$;

/**
 * Scala's {@code Seq} is another class in 2.12 than in 2.13, so a compiled call of a method that
 * takes or returns one links on only one of them. Such methods are called by name.
 */
public final class ScalaInterop {
  private ScalaInterop() {}

  /** Calls a public method, and throws what it throws. */
  public static Object invoke(Object target, String methodName, Object... arguments) {
    try {
      return MethodUtils.invokeMethod(target, methodName, arguments);
    } catch (ReflectiveOperationException e) {
      throw toUnchecked(e);
    }
  }

  /** Calls a method that has no parameters and returns a {@code Seq}. */
  public static <T> List<T> getList(Object target, String methodName, Class<T> elementClass) {
    return toJavaList(invoke(target, methodName), elementClass);
  }

  public static <T> List<T> toJavaList(Object scalaIterable, Class<T> elementClass) {
    List<T> elements = new ArrayList<>();
    for (var iterator = ((scala.collection.Iterable<?>) scalaIterable).iterator();
        iterator.hasNext(); ) {
      elements.add(elementClass.cast(iterator.next()));
    }
    return elements;
  }

  /** An immutable list is a {@code Seq} in both Scala versions. */
  public static <T> scala.collection.immutable.List<T> toScalaList(List<? extends T> elements) {
    scala.collection.immutable.List<T> list = List$.MODULE$.empty();
    for (int i = elements.size() - 1; i >= 0; i--) {
      list = new $colon$colon<>(elements.get(i), list);
    }
    return list;
  }

  /** Calls a public constructor, and throws what it throws. */
  public static <T> T construct(Class<T> type, Object... arguments) {
    try {
      return ConstructorUtils.invokeConstructor(type, arguments);
    } catch (ReflectiveOperationException e) {
      throw toUnchecked(e);
    }
  }

  static LinkageError toUnchecked(ReflectiveOperationException e) {
    if (e instanceof InvocationTargetException) {
      return ExceptionUtils.rethrow(e.getCause());
    }
    return new LinkageError("Unsupported Spark version: " + e.getMessage(), e);
  }

  @SuppressWarnings("unchecked") // The return type of updated differs between Scala versions.
  public static <K, V> scala.collection.immutable.Map<K, V> toScalaMap(Map<K, V> entries) {
    Object map = scala.collection.immutable.Map$.MODULE$.empty();
    for (Map.Entry<K, V> entry : entries.entrySet()) {
      map = invoke(map, "updated", entry.getKey(), entry.getValue());
    }
    return (scala.collection.immutable.Map<K, V>) map;
  }

  public static <T> scala.collection.Iterator<T> toScalaIterator(Iterator<T> iterator) {
    return scala.collection.JavaConverters.asScalaIterator(iterator);
  }

  public static <K, V> Map<K, V> toJavaMap(scala.collection.immutable.Map<K, V> map) {
    Map<K, V> copy = new HashMap<>();
    for (var iterator = map.iterator(); iterator.hasNext(); ) {
      var entry = iterator.next();
      copy.put(entry._1(), entry._2());
    }
    return copy;
  }
}
