package io.cellcast.bundle;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A Maven repository that contains only the artifacts of {@code mvn install}. */
final class LocalRepository {
  private static final String VERSION = System.getProperty("project.version");

  private LocalRepository() {}

  /**
   * Installs the bundle in {@code directory}, and returns the Spark options that resolve it there.
   */
  static List<String> installBundle(Path directory) throws IOException {
    installArtifact(directory, "cellcast", "jar", BundleJar.PATH);
    installArtifact(directory, "cellcast", "pom", Path.of("dependency-reduced-pom.xml"));
    installArtifact(directory, "cellcast-parent", "pom", Path.of("../pom.xml"));
    Path settings = directory.resolve("ivysettings.xml");
    Files.writeString(
        settings,
        """
        <ivysettings>
          <settings defaultResolver="only"/>
          <resolvers><ibiblio name="only" m2compatible="true" root="%s"/></resolvers>
        </ivysettings>
        """
            .formatted(directory.toUri()));
    return List.of(
        "--packages", "io.cellcast:cellcast:" + VERSION,
        "--conf", "spark.jars.ivySettings=" + settings,
        "--conf", "spark.jars.ivy=" + directory.resolve("cache"));
  }

  private static void installArtifact(Path repository, String artifact, String extension, Path file)
      throws IOException {
    Path directory = repository.resolve(Path.of("io/cellcast", artifact, VERSION));
    Files.createDirectories(directory);
    Files.copy(file, directory.resolve(artifact + "-" + VERSION + "." + extension));
  }
}
