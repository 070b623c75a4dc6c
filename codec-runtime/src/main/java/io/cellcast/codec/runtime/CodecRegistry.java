package io.cellcast.codec.runtime;

import static java.util.stream.Collectors.joining;

import io.cellcast.codec.CodecProvider;
import java.lang.ref.SoftReference;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.WeakHashMap;

/** The codec providers of a class loader, by name. */
public final class CodecRegistry {
  // Finding the providers opens every jar, which is too slow to do for each query or task.
  private static final Map<ClassLoader, CacheEntry> CACHE = new WeakHashMap<>();

  /** Valid while the loader has {@code jarCount} jars: ADD JAR mutates a loader. */
  private record CacheEntry(int jarCount, SoftReference<CodecRegistry> registry) {}

  private final ClassLoader loader;
  private volatile Map<String, List<CodecProvider>> byName;

  CodecRegistry(ClassLoader loader) {
    this.loader = loader;
    byName = loadProviders(loader);
  }

  private static Map<String, List<CodecProvider>> loadProviders(ClassLoader loader) {
    Map<String, List<CodecProvider>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (CodecProvider provider : ServiceLoader.load(CodecProvider.class, loader)) {
      byName.computeIfAbsent(provider.name(), name -> new ArrayList<>()).add(provider);
    }
    return byName;
  }

  /** The codecs of the context class loader, which is where Spark puts {@code --jars}. */
  public static CodecRegistry forContextClassLoader() {
    ClassLoader loader = getThreadClassLoader();
    int jarCount = 0;
    for (ClassLoader ancestor = loader; ancestor != null; ancestor = ancestor.getParent()) {
      jarCount += ancestor instanceof URLClassLoader urls ? urls.getURLs().length : 0;
    }
    synchronized (CACHE) {
      CacheEntry found = CACHE.get(loader);
      CodecRegistry registry =
          found != null && found.jarCount() == jarCount ? found.registry().get() : null;
      if (registry == null) {
        registry = new CodecRegistry(loader);
        CACHE.put(loader, new CacheEntry(jarCount, new SoftReference<>(registry)));
      }
      return registry;
    }
  }

  /** The threads of Java's common pool, as in a parallel stream, do not see {@code --jars}. */
  private static ClassLoader getThreadClassLoader() {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    try {
      Class.forName(CodecProvider.class.getName(), false, context);
      return context;
    } catch (ClassNotFoundException e) {
      return CodecProvider.class.getClassLoader();
    }
  }

  /** Returns the codec names, sorted. */
  public List<String> getNames() {
    return List.copyOf(byName.keySet());
  }

  /** Returns the sorted names of the codecs that have a format detector. */
  public List<String> getDetectableNames() {
    return byName.entrySet().stream()
        .filter(entry -> entry.getValue().get(0).getFormatDetector().isPresent())
        .map(Map.Entry::getKey)
        .toList();
  }

  public boolean contains(String name) {
    if (!byName.containsKey(name.strip())) {
      // The loader of spark-shell's executors does not expose its jars, so the cache may be stale.
      byName = loadProviders(loader);
    }
    return byName.containsKey(name.strip());
  }

  public CodecProvider get(String name) {
    List<CodecProvider> found = contains(name) ? byName.get(name.strip()) : null;
    if (found == null) {
      throw new IllegalArgumentException(
          "Unknown codec '%s'. Use one of %s, or pass the codec's jar in --jars"
              .formatted(name, getNames()));
    }
    if (found.size() > 1) {
      throw new IllegalArgumentException(
          "Several codecs are named '%s': %s. Remove all but one"
              .formatted(
                  name,
                  found.stream().map(CodecRegistry::describeOrigin).collect(joining(" and "))));
    }
    return found.get(0);
  }

  private static String describeOrigin(CodecProvider provider) {
    Class<?> type = provider.getClass();
    return type.getName() + " in " + type.getProtectionDomain().getCodeSource().getLocation();
  }
}
