package io.cellcast.codec.protobuf;

import static io.cellcast.codec.protobuf.TestDescriptors.createRootField;
import static io.cellcast.codec.protobuf.TestDescriptors.createStruct;
import static io.cellcast.codec.protobuf.TestDescriptors.formatMapField;
import static io.cellcast.codec.protobuf.TestDescriptors.formatMessage;
import static io.cellcast.codec.protobuf.TestDescriptors.formatOptionalField;
import static io.cellcast.codec.protobuf.TestDescriptors.parseFile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.TestField;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProtobufBindingTest {
  private static final FileDescriptorProto SHOP =
      parseFile(
          "proto3",
          formatMessage(
                  "Root",
                  formatOptionalField("FIXED64", "id", 1),
                  formatOptionalField(".t.Nothing", "nothing", 2),
                  formatMapField("UINT32", ".google.protobuf.Duration", "waits", 3),
                  formatOptionalField(".t.Root.Item", "item", 4),
                  "nested_type { name: 'Item' " + formatOptionalField("STRING", "sku", 1) + "}")
              + formatMessage("Nothing")
              + formatMessage("Item"));

  private static void assertBindFails(TestField field, String... expectedFragments) {
    assertThatIllegalArgumentException()
        .isThrownBy(field::bound)
        .withMessageContainingAll(expectedFragments);
  }

  @Test
  void widensUnsignedTypesAndOmitsEmptyMessages() {
    assertThat(createRootField(SHOP).type())
        .hasToString(
            "STRUCT<id: DECIMAL(20,0), waits: MAP<BIGINT, INTERVAL DAY TO SECOND>, item: STRUCT<sku: STRING>>");
  }

  @Test
  void resolvesUnambiguousMessageNames() {
    for (String name : List.of("Root", " .t.Root ", "T.ROOT")) {
      assertThat(createRootField(SHOP).with("messageName", name).type())
          .isEqualTo(createRootField(SHOP).type());
    }
    assertBindFails(createRootField(SHOP).with("messageName", "Item"), "[t.Item, t.Root.Item]");
    assertBindFails(createRootField(SHOP).with("messageName", "t.Rot"), "'t.Rot'", "t.Root");
  }

  @Test
  void reportsPathOfIncompatibleType() {
    TestField field = createRootField(SHOP);
    assertBindFails(
        field.withType(createStruct("ITEM", createStruct("sku", Type.INT))),
        "f.ITEM.sku",
        "string");
    assertBindFails(
        field.withType(createStruct("item", createStruct("skew", Type.INT))),
        "f.item.skew",
        "[sku]");
    assertBindFails(field.withType(createStruct("waits", Type.array(Type.INT))), "f.waits", "MAP");
    assertBindFails(field.withType(Type.STRING), "t.Root", "STRUCT");
  }

  @Test
  void readsDescriptorFileAndRejectsProtoSource(@TempDir Path directory) throws IOException {
    Path path =
        Files.write(directory.resolve("shop.desc"), TestDescriptors.serializeDescriptorSet(SHOP));
    TestField field = TestField.of("protobuf", null).with("messageName", "t.Root");
    assertBindFails(field, "codec.f.descFilePath");
    assertThat(field.with("descFilePath", path.toString()).type())
        .isEqualTo(createRootField(SHOP).type());
    Files.writeString(path, "syntax = \"proto3\"; message Root {}");
    assertBindFails(field.with("descFilePath", path.toString()), "protoc --include_imports");
  }

  @Test
  void rejectsMissingAndCircularImports() {
    assertBindFails(
        createRootField(SHOP.toBuilder().addDependency("a.proto").build()),
        "missing import a.proto");
    assertBindFails(createRootField(SHOP.toBuilder().addDependency("t.proto").build()), "circular");
  }

  @Test
  void rejectsMapEntryWithoutValueField() {
    String invalidMap = formatMapField("BOOL", "BOOL", "m", 1).replace("number: 2", "number: 3");
    assertBindFails(
        createRootField(parseFile("proto3", formatMessage("Root", invalidMap))),
        "t.Root.m",
        "invalid entry type");
  }

  @Test
  void expandsRecursionToMaxRecursion() {
    TestField field =
        createRootField(
            parseFile(
                "proto3",
                formatMessage(
                    "Root",
                    formatOptionalField("BOOL", "b", 1),
                    formatOptionalField(".t.Root", "n", 2))));
    assertBindFails(field, "f.n", "codec.f.maxRecursion");
    assertThat(field.with("maxRecursion", "1").type()).hasToString("STRUCT<b: BOOLEAN>");
    assertThat(field.with("maxRecursion", "2").type())
        .hasToString("STRUCT<b: BOOLEAN, n: STRUCT<b: BOOLEAN>>");
  }

  @Test
  void requiresDeclaredTypeForExponentialSchema() {
    StringBuilder messages =
        new StringBuilder(formatMessage("M0", formatOptionalField("BOOL", "leaf", 1)));
    for (int level = 1; level <= 60; level++) {
      String childType = ".t.M" + (level - 1);
      messages.append(
          formatMessage(
              level == 60 ? "Root" : "M" + level,
              formatOptionalField(childType, "left", 1),
              formatOptionalField(childType, "right", 2),
              formatOptionalField("INT32", "n", 3)));
    }
    TestField field = createRootField(parseFile("proto3", messages.toString()));
    assertBindFails(field, "100000 fields");
    assertThat(field.withType(createStruct("n", Type.INT)).decode(new byte[] {0x0A, 0, 0x18, 7}))
        .isEqualTo(List.of(7L));
  }
}
