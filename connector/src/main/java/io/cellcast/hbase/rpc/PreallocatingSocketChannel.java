package io.cellcast.hbase.rpc;

import static org.apache.hadoop.hbase.ipc.NettyRpcClientConfigHelper.EVENT_LOOP_CONFIG;
import static org.apache.hadoop.hbase.ipc.NettyRpcClientConfigHelper.HBASE_NETTY_EVENTLOOP_RPCCLIENT_THREADCOUNT_KEY;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.ipc.NettyRpcClientConfigHelper;
import org.apache.hbase.thirdparty.io.netty.buffer.ByteBuf;
import org.apache.hbase.thirdparty.io.netty.buffer.ByteBufAllocator;
import org.apache.hbase.thirdparty.io.netty.buffer.Unpooled;
import org.apache.hbase.thirdparty.io.netty.channel.ChannelHandlerContext;
import org.apache.hbase.thirdparty.io.netty.channel.ChannelInboundHandlerAdapter;
import org.apache.hbase.thirdparty.io.netty.channel.EventLoopGroup;
import org.apache.hbase.thirdparty.io.netty.channel.nio.NioEventLoopGroup;
import org.apache.hbase.thirdparty.io.netty.channel.socket.nio.NioSocketChannel;
import org.apache.hbase.thirdparty.io.netty.handler.codec.ByteToMessageDecoder;
import org.apache.hbase.thirdparty.io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import org.apache.hbase.thirdparty.io.netty.util.concurrent.DefaultThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * A channel that allocates each response's buffer once, from its length prefix. Netty would keep
 * doubling a direct buffer, and scan responses are too large for its pool. HBase instantiates this
 * class by reflection.
 */
public final class PreallocatingSocketChannel extends NioSocketChannel {
  /**
   * Larger frames are not preallocated, since the prefix may be invalid: the peer may not be HBase.
   */
  private static final int MAX_PREALLOCATED_BYTES = 32 << 20;

  /** The read that ends one response may contain the start of the next. */
  private static final int MAX_READ_BYTES = 64 << 10;

  private static @Nullable EventLoopGroup eventLoopGroup;

  public PreallocatingSocketChannel() {
    pipeline()
        .addFirst(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelRead(ChannelHandlerContext context, Object message) {
                // HBase replaces frame decoders during negotiation. All use a 4-byte length.
                var frameDecoder = context.pipeline().get(LengthFieldBasedFrameDecoder.class);
                if (frameDecoder != null) {
                  frameDecoder.setCumulator(PreallocatingSocketChannel::cumulateFrame);
                }
                RpcErrorHandler.installIn(context.pipeline());
                context.fireChannelRead(message);
              }
            });
  }

  /** Selects this channel class in {@code conf}, unless it already configures an event loop. */
  public static synchronized void installIn(Configuration conf) {
    if (conf.get(EVENT_LOOP_CONFIG) != null || !HBaseClasspath.isBundledVersion()) {
      return;
    }
    if (eventLoopGroup == null) {
      eventLoopGroup =
          new NioEventLoopGroup(
              conf.getInt(HBASE_NETTY_EVENTLOOP_RPCCLIENT_THREADCOUNT_KEY, 0),
              new DefaultThreadFactory("cellcast-rpc", true));
    }
    NettyRpcClientConfigHelper.setEventLoopConfig(
        conf, eventLoopGroup, PreallocatingSocketChannel.class);
  }

  static ByteBuf cumulateFrame(ByteBufAllocator allocator, ByteBuf cumulation, ByteBuf input) {
    ByteBuf buffer = cumulation;
    if (buffer.readableBytes() >= Integer.BYTES
        && input.readableBytes() > buffer.maxFastWritableBytes()) {
      int frameLength = buffer.getInt(buffer.readerIndex());
      if (frameLength > buffer.readableBytes() && frameLength <= MAX_PREALLOCATED_BYTES) {
        buffer =
            Unpooled.buffer(Integer.BYTES + frameLength + MAX_READ_BYTES).writeBytes(cumulation);
        cumulation.release();
      }
    }
    return ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(allocator, buffer, input);
  }
}
