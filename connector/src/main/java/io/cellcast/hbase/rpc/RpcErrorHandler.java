package io.cellcast.hbase.rpc;

import org.apache.hbase.thirdparty.io.netty.channel.ChannelHandlerContext;
import org.apache.hbase.thirdparty.io.netty.channel.ChannelInboundHandler;
import org.apache.hbase.thirdparty.io.netty.channel.ChannelInboundHandlerAdapter;
import org.apache.hbase.thirdparty.io.netty.channel.ChannelPipeline;

/** Reports to {@link RpcErrors} each Error that is thrown while a response is processed. */
final class RpcErrorHandler extends ChannelInboundHandlerAdapter {
  private static final String RESPONSE_HANDLER = "NettyRpcDuplexHandler#0";

  private final ChannelHandlerContext target;

  private RpcErrorHandler(ChannelHandlerContext target) {
    this.target = target;
  }

  /** Adds one handler before HBase's response handler, once HBase has added that. */
  static void installIn(ChannelPipeline pipeline) {
    if (pipeline.get(RpcErrorHandler.class) == null) {
      ChannelHandlerContext target = pipeline.context(RESPONSE_HANDLER);
      if (target != null) {
        pipeline.addBefore(RESPONSE_HANDLER, null, new RpcErrorHandler(target));
      }
    }
  }

  /** Calls the target directly: Netty gives an exception to the handler that it had invoked. */
  @Override
  public void channelRead(ChannelHandlerContext context, Object message) throws Exception {
    ((ChannelInboundHandler) target.handler()).channelRead(target, message);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof Error error) {
      RpcErrors.report(error);
    }
    context.fireExceptionCaught(cause);
  }
}
