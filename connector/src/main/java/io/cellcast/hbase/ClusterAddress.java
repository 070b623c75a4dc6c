package io.cellcast.hbase;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.zookeeper.ZKConfig;

/** The settings that select a cluster, and their precedence between configuration layers. */
final class ClusterAddress {
  private static final String REGISTRY = HConstants.CLIENT_CONNECTION_REGISTRY_IMPL_CONF_KEY;
  private static final String BOOTSTRAP_SERVERS = "hbase.client.bootstrap.servers";

  /** The client's connection registries. The first is the default if a layer addresses several. */
  private enum Registry {
    ZOOKEEPER("ZKConnectionRegistry"),
    RPC("RpcConnectionRegistry"),
    MASTER("MasterRegistry");

    final String className;

    Registry(String simpleName) {
      className = "org.apache.hadoop.hbase.client." + simpleName;
    }

    Stream<String> getHostKeys() {
      return switch (this) {
        case ZOOKEEPER ->
            Stream.of(HConstants.CLIENT_ZOOKEEPER_QUORUM, HConstants.ZOOKEEPER_QUORUM);
        case RPC -> Stream.of(BOOTSTRAP_SERVERS);
        case MASTER -> Stream.of(HConstants.MASTER_ADDRS_KEY);
      };
    }

    boolean hasHostsIn(Map<String, String> settings) {
      return getHostKeys().anyMatch(key -> isSet(settings, key));
    }
  }

  private static final List<String> HOST_KEYS =
      Stream.of(Registry.values()).flatMap(Registry::getHostKeys).toList();

  /** The settings that an address in a higher layer masks. */
  static final List<String> KEYS = Stream.concat(HOST_KEYS.stream(), Stream.of(REGISTRY)).toList();

  /** These distinguish clusters on the same ZooKeeper hosts, and are inherited between layers. */
  private static final List<String> ZOOKEEPER_QUALIFIERS =
      List.of(HConstants.ZOOKEEPER_ZNODE_PARENT, HConstants.ZOOKEEPER_CLIENT_PORT);

  private ClusterAddress() {}

  /**
   * Applies {@code layer} over {@code merged}, so that an address in {@code layer} takes effect.
   */
  static void mergeLayer(Map<String, String> layer, Map<String, String> merged) {
    Optional<Registry> registry = findRegistry(layer);
    boolean changesQualifier = changesAny(ZOOKEEPER_QUALIFIERS, layer, merged);
    if (isSetIn(merged) && (changesQualifier || changesAny(HOST_KEYS, layer, merged))) {
      // A snapshot read would otherwise open the files of the lower layer's cluster.
      merged.remove(HConstants.HBASE_DIR);
    }
    if (registry.isPresent()) {
      KEYS.forEach(merged::remove);
      merged.put(REGISTRY, registry.get().className);
    } else if (changesQualifier && Registry.ZOOKEEPER.hasHostsIn(merged)) {
      merged.put(REGISTRY, Registry.ZOOKEEPER.className);
    }
    layer.forEach(
        (key, value) -> {
          if (!value.isBlank() || !KEYS.contains(key)) {
            merged.put(key, value);
          }
        });
  }

  static boolean isSetIn(Map<String, String> settings) {
    return findRegistry(settings).isPresent();
  }

  /** The settings by which a client with {@code conf} locates its cluster, for error messages. */
  static String formatAddress(Configuration conf) {
    String registry = conf.getTrimmed(REGISTRY, Registry.ZOOKEEPER.className);
    if (registry.equals(Registry.RPC.className) && conf.get(BOOTSTRAP_SERVERS) != null) {
      return BOOTSTRAP_SERVERS + "=" + conf.get(BOOTSTRAP_SERVERS);
    }
    if (registry.equals(Registry.RPC.className) || registry.equals(Registry.MASTER.className)) {
      return HConstants.MASTER_ADDRS_KEY + "=" + conf.get(HConstants.MASTER_ADDRS_KEY, "");
    }
    String clientQuorum = ZKConfig.getClientZKQuorumServersString(conf);
    return "%s=%s, %s=%s"
        .formatted(
            clientQuorum == null ? HConstants.ZOOKEEPER_QUORUM : HConstants.CLIENT_ZOOKEEPER_QUORUM,
            clientQuorum == null ? ZKConfig.getZKQuorumServersString(conf) : clientQuorum,
            HConstants.ZOOKEEPER_ZNODE_PARENT,
            conf.get(HConstants.ZOOKEEPER_ZNODE_PARENT));
  }

  private static Optional<Registry> findRegistry(Map<String, String> settings) {
    return Stream.of(Registry.values())
        .filter(registry -> registry.hasHostsIn(settings))
        .findFirst();
  }

  private static boolean changesAny(
      List<String> keys, Map<String, String> layer, Map<String, String> merged) {
    return keys.stream()
        .anyMatch(key -> isSet(layer, key) && !layer.getOrDefault(key, "").equals(merged.get(key)));
  }

  private static boolean isSet(Map<String, String> settings, String key) {
    return !settings.getOrDefault(key, "").isBlank();
  }
}
