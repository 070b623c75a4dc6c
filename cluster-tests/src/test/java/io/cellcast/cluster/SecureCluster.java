package io.cellcast.cluster;

import io.cellcast.sandbox.ForkedHBaseCluster;
import io.cellcast.sandbox.HBaseVersion;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.UserPermission;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * A KDC and HDFS in this JVM, and HBase with access control in child JVMs, all on loopback. They
 * start on first use and stop when this JVM exits.
 */
final class SecureCluster {
  /** Has every global permission, but is not a superuser. */
  static final String OWNER = "alice";

  static final String READER = "reader";
  static final String WRITER = "writer";

  private static final String SERVICE_PRINCIPAL = "hbase/localhost";
  private static final String SECURITY_PACKAGE = "org.apache.hadoop.hbase.security.";
  private static final int SCANNER_LEASE_MILLIS = 6000;
  private static SecureCluster shared;

  final Path baseDirectory = RunDirectories.createEmptyDirectory("secure");
  final Path keytab = baseDirectory.resolve("all.keytab");

  /** The equivalent of HADOOP_CONF_DIR. */
  final Path hadoopConfDirectory = baseDirectory.resolve("hadoop");

  final List<String> jvmFlags;
  final Map<String, String> clientOptions = new TreeMap<>();
  final ForkedHBaseCluster sandbox;

  /** Connected as the superuser. */
  final TableFixtures tables;

  static synchronized SecureCluster getShared() throws Exception {
    if (shared == null) {
      shared = new SecureCluster();
    }
    return shared;
  }

  private SecureCluster() throws Exception {
    Properties kdcConfig = MiniKdc.createConf();
    kdcConfig.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
    MiniKdc kdc = new MiniKdc(kdcConfig, baseDirectory.toFile());
    kdc.start();
    kdc.createPrincipal(keytab.toFile(), SERVICE_PRINCIPAL, OWNER, READER, WRITER);
    jvmFlags = List.of("-Djava.security.krb5.conf=" + kdc.getKrb5conf());
    String principal = SERVICE_PRINCIPAL + "@" + kdc.getRealm();

    String hdfs = startHdfs(principal);
    clientOptions.put("hbase.security.authentication", "kerberos");
    clientOptions.put("hbase.master.kerberos.principal", principal);
    clientOptions.put("hbase.regionserver.kerberos.principal", principal);
    clientOptions.put("hbase.rootdir", hdfs + "/hbase");
    sandbox =
        ForkedHBaseCluster.start(
            HBaseVersion.V2_6, buildServerSettings(), jvmFlags, List.of(hadoopConfDirectory));
    clientOptions.putAll(sandbox.getClientOptions());

    tables = new TableFixtures(clientOptions);
    tables.admin.balancerSwitch(false).get();
    Polling.waitUntil(
        "hbase:acl is online",
        () -> tables.admin.isTableAvailable(TableName.valueOf("hbase:acl")).get());
    grantPermission(OWNER, Permission.newBuilder().withActions(Permission.Action.values()));
  }

  /** Also logs this JVM in, as the superuser of HDFS and of HBase. */
  private String startHdfs(String principal) throws IOException {
    Configuration site = new Configuration(false);
    site.set("hadoop.security.authentication", "kerberos");
    site.set("hadoop.security.group.mapping", "org.apache.hadoop.security.NullGroupsMapping");
    site.set("dfs.namenode.kerberos.principal", principal);
    site.set("dfs.replication", "1");
    site.set("dfs.block.access.token.enable", "true");

    Configuration conf = new Configuration();
    conf.addResource(site);
    for (String role : List.of("namenode", "datanode")) {
      conf.set("dfs." + role + ".kerberos.principal", principal);
      conf.set("dfs." + role + ".keytab.file", keytab.toString());
    }
    conf.set("dfs.web.authentication.kerberos.principal", principal);
    conf.set("dfs.web.authentication.kerberos.keytab", keytab.toString());
    conf.set("dfs.heartbeat.interval", "1s");
    // Otherwise a secured DataNode requires privileged ports or TLS certificates.
    conf.setBoolean("ignore.secure.ports.for.testing", true);
    UserGroupInformation.setConfiguration(conf);
    MiniDFSCluster hdfs =
        new MiniDFSCluster.Builder(conf, baseDirectory.resolve("hdfs").toFile()).build();
    var users = new org.apache.hadoop.fs.Path("/user");
    FileSystem.mkdirs(hdfs.getFileSystem(), users, new FsPermission("777"));

    site.set("fs.defaultFS", hdfs.getURI().toString());
    Files.createDirectories(hadoopConfDirectory);
    try (OutputStream out = Files.newOutputStream(hadoopConfDirectory.resolve("core-site.xml"))) {
      site.writeXml(out);
    }
    return hdfs.getURI().toString();
  }

  private Map<String, String> buildServerSettings() {
    Map<String, String> settings = new TreeMap<>(clientOptions);
    String accessController = SECURITY_PACKAGE + "access.AccessController";
    settings.put("hbase.master.keytab.file", keytab.toString());
    settings.put("hbase.regionserver.keytab.file", keytab.toString());
    settings.put("hbase.security.authorization", "true");
    settings.put("hbase.coprocessor.master.classes", accessController);
    settings.put("hbase.coprocessor.regionserver.classes", accessController);
    settings.put(
        "hbase.coprocessor.region.classes",
        accessController + "," + SECURITY_PACKAGE + "token.TokenProvider");
    settings.put("hbase.regionserver.hlog.tolerable.lowreplication", "1");
    // Snapshots are read from the files.
    settings.put("hbase.rootdir.perms", "755");
    settings.put("hbase.client.scanner.timeout.period", "" + SCANNER_LEASE_MILLIS);
    settings.put("hbase.server.thread.wakefrequency", "1000");
    settings.put("hbase.lease.recovery.first.pause", "1500");
    settings.put("hbase.hfile.compaction.discharger.interval", "500");
    return settings;
  }

  void grantPermission(String user, Permission.Builder permission) throws Exception {
    tables.admin.grant(new UserPermission(user, permission.build()), true).get();
    // Permissions propagate to the region servers asynchronously, through ZooKeeper.
    Polling.waitUntil(
        user + " has the permission",
        () -> tables.admin.hasUserPermissions(user, List.of(permission.build())).get().get(0));
  }
}
