<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.cellcast</groupId>
    <artifactId>cellcast-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>cellcast</artifactId>
  <description>The one jar that users add to Spark, and the tests that use it as they do.</description>

  <dependencies>
    <dependency>
      <groupId>io.cellcast</groupId>
      <artifactId>cellcast-connector</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.cellcast</groupId>
      <artifactId>cellcast-codec-avro</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.cellcast</groupId>
      <artifactId>cellcast-codec-json</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.cellcast</groupId>
      <artifactId>cellcast-codec-bytes</artifactId>
      <version>${project.version}</version>
    </dependency>

    <dependency>
      <groupId>io.cellcast</groupId>
      <artifactId>cellcast-console</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.cellcast</groupId>
      <artifactId>cellcast-runtime-spark-3.5_2.13</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.cellcast</groupId>
      <artifactId>cellcast-runtime-spark-4.0_2.13</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-tree</artifactId>
      <version>9.8</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>cellcast</finalName>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>..</directory>
        <includes>
          <include>LICENSE</include>
        </includes>
        <targetPath>META-INF</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Or the last build's shaded jar, with its stale classes, goes into the next. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <!-- The rest comes with Spark, or is never loaded. Keep THIRD-PARTY.txt in step. -->
              <artifactSet>
                <includes>
                  <include>io.cellcast:*</include>
                  <include>ch.randelshofer:fastdoubleparser</include>
                  <include>com.fasterxml.jackson.core:*</include>
                  <!-- 2.5.0, which HBase needs under its real name. The codec brings its own. -->
                  <include>com.google.protobuf:protobuf-java</include>
                  <include>io.opentelemetry:*</include>
                  <include>org.apache.avro:avro</include>
                  <include>org.apache.hbase:*</include>
                  <include>org.apache.hbase.thirdparty:*</include>
                </includes>
                <excludes>
                  <!-- It reaches into a package of Hadoop's, which fails across class loaders. -->
                  <exclude>org.apache.hbase:hbase-hadoop2-compat</exclude>
                </excludes>
              </artifactSet>
              <!-- Never HBase, whose filters travel by class name, nor the codec SPI. -->
              <relocations>
                <relocation>
                  <pattern>ch.randelshofer.fastdoubleparser</pattern>
                  <shadedPattern>io.cellcast.shaded.fastdoubleparser</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.fasterxml.jackson</pattern>
                  <shadedPattern>io.cellcast.shaded.jackson</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.avro</pattern>
                  <shadedPattern>io.cellcast.shaded.avro</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/*.proto</exclude>
                    <exclude>hbase-webapps/**</exclude>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/DEPENDENCIES</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/maven/**/pom.xml</exclude>
                    <exclude>META-INF/native-image/**</exclude>
                    <exclude>META-INF/proguard/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Implementation-Title>Cellcast</Implementation-Title>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE</resource>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <project.version>${project.version}</project.version>
            <!-- Jars that the scripts get after the bundle, with commas between them. -->
            <second.jars></second.jars>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
