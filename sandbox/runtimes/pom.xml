<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.cellcast</groupId>
    <artifactId>cellcast-parent</artifactId>
    <version>0.2.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>cellcast-runtimes</artifactId>
  <packaging>pom</packaging>
  <description>
    The classpaths of child JVMs. Each module resolves one stock HBase or Spark, and holds only a
    resource that lists its jars. Its dependencies are optional, so they are not transitive.
  </description>

  <modules>
    <module>hbase-2.4</module>
    <module>hbase-2.5</module>
    <module>hbase-2.6</module>
    <module>hbase-spark</module>
    <module>hive-3.5_2.12</module>
    <module>hive-4.0_2.13</module>
    <module>spark-3.5_2.12</module>
    <module>spark-3.5_2.13</module>
    <module>spark-4.0_2.13</module>
  </modules>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.outputDirectory}/${project.artifactId}.classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
