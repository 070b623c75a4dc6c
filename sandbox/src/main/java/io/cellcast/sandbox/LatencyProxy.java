package io.cellcast.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/**
 * Adds network latency to a {@link ForkedHBaseCluster}. HBase's servers advertise a second loopback
 * address, which Linux has, and a TCP proxy on that address delays the traffic in both directions.
 */
public final class LatencyProxy implements Closeable {
  private static final String ADVERTISED_ADDRESS = "127.0.0.2";

  private final ExecutorService threads = Executors.newCachedThreadPool(LatencyProxy::createDaemon);
  private final List<ServerSocket> listeners = new CopyOnWriteArrayList<>();
  private volatile long oneWayNanos;

  public LatencyProxy(Duration roundTripTime) {
    setRoundTripTime(roundTripTime);
  }

  /** Changes the latency, also of open connections. */
  public void setRoundTripTime(Duration roundTripTime) {
    oneWayNanos = roundTripTime.toNanos() / 2;
  }

  /** Starts listening, and returns the server settings that put HBase behind the proxy. */
  public Map<String, String> open() throws IOException {
    return Map.of(
        "hbase.master.hostname",
        ADVERTISED_ADDRESS,
        "hbase.master.port",
        "" + listen(),
        "hbase.unsafe.regionserver.hostname",
        ADVERTISED_ADDRESS,
        "hbase.regionserver.port",
        "" + listen());
  }

  /** Stops listening. An open connection ends when either peer closes it. */
  @Override
  public void close() throws IOException {
    for (ServerSocket listener : listeners) {
      listener.close();
    }
    threads.shutdown();
  }

  private int listen() throws IOException {
    ServerSocket listener;
    // The server binds the same port at its own address, so the port must be free there too.
    try (ServerSocket probe = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      listener =
          new ServerSocket(probe.getLocalPort(), 0, InetAddress.getByName(ADVERTISED_ADDRESS));
    }
    listeners.add(listener);
    startTask(() -> acceptConnections(listener));
    return listener.getLocalPort();
  }

  private Void acceptConnections(ServerSocket listener) throws IOException {
    while (true) {
      Socket client = listener.accept();
      try {
        Socket server = new Socket(InetAddress.getLoopbackAddress(), listener.getLocalPort());
        startTask(() -> forwardBytes(client, server));
        startTask(() -> forwardBytes(server, client));
      } catch (IOException serverNotStarted) {
        client.close();
      }
    }
  }

  private Void forwardBytes(Socket from, Socket to) throws IOException {
    to.setTcpNoDelay(true);
    // One thread that sleeps until each deadline keeps the bytes in order when the latency drops.
    ExecutorService sender = Executors.newSingleThreadExecutor(LatencyProxy::createDaemon);
    byte[] buffer = new byte[1 << 18];
    try {
      for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
        byte[] bytes = Arrays.copyOf(buffer, count);
        long deadline = System.nanoTime() + oneWayNanos;
        var unused = sender.submit(() -> sendBytes(bytes, to, deadline));
      }
      return null;
    } finally {
      var unused = sender.submit(() -> closeSocket(to));
      sender.shutdown();
    }
  }

  private static Void sendBytes(byte[] bytes, Socket to, long deadline) throws IOException {
    for (long nanos; (nanos = deadline - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(nanos);
    }
    to.getOutputStream().write(bytes);
    return null;
  }

  private static Void closeSocket(Socket socket) throws IOException {
    socket.close();
    return null;
  }

  private void startTask(Callable<Void> task) {
    var unused = threads.submit(task);
  }

  private static Thread createDaemon(Runnable task) {
    Thread thread = new Thread(task, "latency-proxy");
    thread.setDaemon(true);
    return thread;
  }
}
