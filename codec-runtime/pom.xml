<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.cellcast</groupId>
    <artifactId>cellcast-parent</artifactId>
    <version>0.2.0-SNAPSHOT</version>
  </parent>

  <artifactId>cellcast-codec-runtime</artifactId>
  <description>The connector's side of the codec SPI: registry, binding and vectors. Internal.</description>

  <!-- codec-api also compiles these sources into its test jar, so they can have no other dependency. -->
  <dependencies>
    <dependency>
      <groupId>io.cellcast</groupId>
      <artifactId>cellcast-codec-api</artifactId>
    </dependency>
  </dependencies>
</project>
