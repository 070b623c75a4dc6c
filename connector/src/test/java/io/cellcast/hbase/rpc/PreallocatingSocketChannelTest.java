package io.cellcast.hbase.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.bytes.ImmutableBytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hbase.thirdparty.io.netty.buffer.ByteBuf;
import org.apache.hbase.thirdparty.io.netty.buffer.ByteBufAllocator;
import org.apache.hbase.thirdparty.io.netty.buffer.ByteBufUtil;
import org.apache.hbase.thirdparty.io.netty.buffer.Unpooled;
import org.apache.hbase.thirdparty.io.netty.channel.embedded.EmbeddedChannel;
import org.apache.hbase.thirdparty.io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import org.junit.jupiter.api.Test;

class PreallocatingSocketChannelTest {
  @Test
  void reassemblesFragmentedResponses() {
    Random random = new Random(1);
    List<ImmutableBytes> sent = new ArrayList<>();
    ByteBuf wire = Unpooled.buffer();
    for (int i = 0; i < 200; i++) {
      byte[] response = new byte[random.nextInt(1 << random.nextInt(20))];
      random.nextBytes(response);
      sent.add(ImmutableBytes.of(response));
      wire.writeInt(response.length).writeBytes(response);
    }
    var frameDecoder = new LengthFieldBasedFrameDecoder(Integer.MAX_VALUE, 0, 4, 0, 4);
    frameDecoder.setCumulator(PreallocatingSocketChannel::cumulateFrame);
    EmbeddedChannel channel = new EmbeddedChannel(frameDecoder);

    List<ByteBuf> reads = new ArrayList<>();
    List<ImmutableBytes> received = new ArrayList<>();
    while (wire.isReadable()) {
      int length = Math.min(wire.readableBytes(), 1 + random.nextInt(1 << random.nextInt(18)));
      ByteBuf read = Unpooled.buffer(length).writeBytes(wire, length);
      reads.add(read);
      channel.writeInbound(read);
      for (ByteBuf frame; (frame = channel.readInbound()) != null; frame.release()) {
        received.add(ImmutableBytes.of(ByteBufUtil.getBytes(frame)));
      }
    }

    assertThat(received).isEqualTo(sent);
    assertThat(reads).allMatch(read -> read.refCnt() == 0);
  }

  @Test
  void preallocatesUnlessLengthExceedsLimit() {
    assertThat(getAllocatedCapacity(5_000_000)).isGreaterThan(5_000_000);
    assertThat(getAllocatedCapacity(0x48545450)).as("a web server's \"HTTP\"").isLessThan(1000);
  }

  private static int getAllocatedCapacity(int length) {
    ByteBuf header = Unpooled.buffer(Integer.BYTES).writeInt(length);
    return PreallocatingSocketChannel.cumulateFrame(
            ByteBufAllocator.DEFAULT, header, Unpooled.copyLong(0))
        .capacity();
  }
}
