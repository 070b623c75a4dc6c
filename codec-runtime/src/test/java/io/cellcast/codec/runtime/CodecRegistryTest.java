package io.cellcast.codec.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.codec.Binding;
import io.cellcast.codec.Codec;
import io.cellcast.codec.CodecProvider;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CodecRegistryTest {
  public static final class DuplicateNameProvider implements CodecProvider {
    @Override
    public String name() {
      return "SHUFFLED";
    }

    @Override
    public Codec bind(Binding binding) {
      return binding.bind("shuffled");
    }
  }

  public static final class LateProvider implements CodecProvider {
    @Override
    public String name() {
      return "late";
    }

    @Override
    public Codec bind(Binding binding) {
      return binding.bind("shuffled");
    }
  }

  @Test
  void unknownNameErrorListsAvailableCodecs() {
    assertThatThrownBy(() -> CodecRegistry.forContextClassLoader().get("shufled"))
        .hasMessageContainingAll("'shufled'", "[shuffled]", "--jars");
  }

  @Test
  void duplicateNameErrorListsBothProviders(@TempDir Path jar) throws IOException {
    registerProvider(DuplicateNameProvider.class, jar);
    try (URLClassLoader loader = createLoader(jar)) {
      assertThatThrownBy(() -> new CodecRegistry(loader).get(" Shuffled "))
          .hasMessageContainingAll("ShuffledCodec in file:", "DuplicateNameProvider in file:");
    }
  }

  @Test
  void findsProviderAddedAfterCreation(@TempDir Path jar) throws IOException {
    try (URLClassLoader loader = createLoader(jar)) {
      CodecRegistry registry = new CodecRegistry(loader);
      registerProvider(LateProvider.class, jar);
      assertThat(registry.get("late")).isInstanceOf(LateProvider.class);
    }
  }

  @Test
  void fallsBackToTheSpiClassLoader() throws Exception {
    FutureTask<List<String>> names =
        new FutureTask<>(() -> CodecRegistry.forContextClassLoader().getNames());
    Thread thread = new Thread(names);
    thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
    thread.start();
    assertThat(names.get()).containsExactly("shuffled");
  }

  private static void registerProvider(Class<? extends CodecProvider> provider, Path jar)
      throws IOException {
    Path services = Files.createDirectories(jar.resolve("META-INF/services"));
    Files.writeString(services.resolve(CodecProvider.class.getName()), provider.getName());
  }

  private URLClassLoader createLoader(Path jar) throws IOException {
    return new URLClassLoader(new URL[] {jar.toUri().toURL()}, getClass().getClassLoader());
  }
}
