<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.cellcast</groupId>
    <artifactId>cellcast-runtimes</artifactId>
    <version>0.2.0-SNAPSHOT</version>
  </parent>

  <artifactId>cellcast-runtime-hive-4.0_2.13</artifactId>
  <description>Spark with its Hive metastore client, and Derby to keep a metastore in.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-hive_2.13</artifactId>
      <version>${spark4.version}</version>
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
