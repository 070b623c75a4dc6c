package io.cellcast.storage;

import java.util.ServiceLoader;

/** Loads the services of the hfiles module, which depends on this one. */
final class ServiceLoaders {
  private ServiceLoaders() {}

  static <T> T loadService(Class<T> service) {
    return ServiceLoader.load(service, service.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "Snapshots, bulk loads and overwrites require cellcast-hfiles, which is not on"
                        + " the classpath. Use cellcast.jar, which contains it."));
  }
}
