<?xml version="1.0" encoding="UTF-8"?>
<!-- A server reads this setting only from hbase-site.xml. -->
<configuration>
  <property>
    <name>hbase.io.compress.zstd.codec</name>
    <value>org.apache.hadoop.hbase.io.compress.zstd.ZstdCodec</value>
  </property>
</configuration>
