<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: copy this directory to start a codec of your own. -->
  <groupId>com.example</groupId>
  <artifactId>custom-codec</artifactId>
  <version>1.0-SNAPSHOT</version>
  <description>A third party's codecs: uuid, and gzip around any other.</description>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <cellcast.version>0.2.0-SNAPSHOT</cellcast.version>
  </properties>

  <dependencies>
    <!-- cellcast.jar provides it at runtime. -->
    <dependency>
      <groupId>io.cellcast</groupId>
      <artifactId>cellcast-codec-api</artifactId>
      <version>${cellcast.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.cellcast</groupId>
      <artifactId>cellcast-codec-api</artifactId>
      <version>${cellcast.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.13.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>custom-codec</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.3</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
      </plugin>
    </plugins>
  </build>
</project>
