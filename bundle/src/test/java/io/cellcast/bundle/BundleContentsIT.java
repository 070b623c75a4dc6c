package io.cellcast.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Checks that THIRD-PARTY.txt lists exactly the libraries in the jar. */
class BundleContentsIT {
  private static final String THIRD_PARTY_FILE = "META-INF/THIRD-PARTY.txt";
  private static final String UPDATE_HINT =
      "check the library's license, then update src/main/resources/" + THIRD_PARTY_FILE;

  @Test
  void containsListedLibraryVersions() throws IOException {
    Set<String> actual = new TreeSet<>();
    for (String file : BundleJar.listEntries()) {
      if (file.endsWith("/pom.properties") && !file.contains("/io.cellcast/")) {
        Properties pom = new Properties();
        pom.load(new StringReader(BundleJar.readEntry(file)));
        // Netty's modules share one version, and are listed as one library.
        String artifact = pom.getProperty("artifactId").replaceFirst("^netty-.*", "netty");
        actual.add(pom.getProperty("groupId") + ":" + artifact + ":" + pom.getProperty("version"));
      }
    }
    // Entries that end in * have no pom.properties. containsListedPackages checks them.
    List<String> expected =
        readColumn(0).stream().filter(library -> !library.endsWith("*")).toList();
    assertThat(actual).as(UPDATE_HINT).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void containsListedPackages() throws IOException {
    List<String> expected = readColumn(2).stream().distinct().toList();
    Set<String> actual = new TreeSet<>();
    for (String name : BundleJar.listClasses()) {
      String binaryName = name.replace('/', '.');
      if (!LinkageChecker.isCellcastClass(name)) {
        actual.add(
            expected.stream()
                .filter(prefix -> binaryName.startsWith(prefix + "."))
                .max(Comparator.comparing(String::length))
                .orElse(binaryName.substring(0, binaryName.lastIndexOf('.'))));
      }
    }
    assertThat(actual).as(UPDATE_HINT).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void containsLicensesAndNotices() throws IOException {
    assertThat(BundleJar.readEntry("META-INF/LICENSE")).contains("Apache License", "Google Inc.");
    assertThat(BundleJar.readEntry("META-INF/NOTICE"))
        .contains("Apache HBase", "Apache Avro", "Jackson");
  }

  /** Returns column {@code index} of the library table, whose rows are the indented lines. */
  private static List<String> readColumn(int index) throws IOException {
    return BundleJar.readEntry(THIRD_PARTY_FILE)
        .lines()
        .filter(line -> line.startsWith("  "))
        .map(line -> line.strip().split(" +", 3)[index])
        .toList();
  }
}
