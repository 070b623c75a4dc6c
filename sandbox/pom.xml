<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.cellcast</groupId>
    <artifactId>cellcast-parent</artifactId>
    <version>0.2.0-SNAPSHOT</version>
  </parent>

  <artifactId>cellcast-sandbox</artifactId>
  <description>A real HBase, or a stock Spark, in a child JVM: for tests, benchmarks and the demo.</description>

  <properties>
    <argLine>${test.jvm.flags} ${spark.jvm.flags} -Xmx256m</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.cellcast</groupId>
      <artifactId>cellcast-runtime-hbase-2.4</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.cellcast</groupId>
      <artifactId>cellcast-runtime-hbase-2.5</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.cellcast</groupId>
      <artifactId>cellcast-runtime-hbase-2.6</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Only the server package, which runs in the child, uses this. -->
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-server</artifactId>
      <version>${hbase.oldest.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
  </build>
</project>
