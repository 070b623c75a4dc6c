package io.cellcast.hbase.rpc;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.CellScanner;
import org.apache.hadoop.hbase.ipc.HBaseRpcController;
import org.apache.hadoop.hbase.ipc.HBaseRpcControllerImpl;
import org.apache.hadoop.hbase.ipc.RpcControllerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Installs {@link ChunkedCellScanner} for scan and get responses. HBase instantiates it by name.
 */
public final class ChunkedRpcControllerFactory extends RpcControllerFactory {
  public ChunkedRpcControllerFactory(Configuration conf) {
    super(conf);
  }

  @Override
  public HBaseRpcController newController() {
    if (!HBaseClasspath.isBundledVersion()) {
      return super.newController();
    }
    return new HBaseRpcControllerImpl() {
      @Override
      public synchronized void setDone(@Nullable CellScanner cells) {
        super.setDone(ChunkedCellScanner.replaceDecoder(cells));
      }
    };
  }
}
