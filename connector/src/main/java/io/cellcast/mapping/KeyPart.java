package io.cellcast.mapping;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.bytes.ImmutableBytes;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.util.QuotingUtils;

/** One part of the option {@code rowkey}. Its {@code toString} returns parsable syntax. */
public sealed interface KeyPart extends Serializable {
  /** Bytes that every row key has at this position. */
  record Literal(ImmutableBytes bytes) implements KeyPart {
    @Override
    public String toString() {
      return "'" + ByteEscaper.toOptionValue(bytes, "'") + "'";
    }
  }

  /**
   * The encoded value of a field.
   *
   * @param length its explicit length in bytes, or 0
   */
  record Field(String name, int length) implements KeyPart {
    @Override
    public String toString() {
      return quoteIfNeeded(name) + (length > 0 ? "(" + length + ")" : "");
    }
  }

  /** Quotes a field name for {@code rowkey} or {@code sparkField}. */
  static String quoteIfNeeded(String name) {
    return name.matches("[a-zA-Z_]\\w*") ? name : QuotingUtils.quoteIdentifier(name);
  }
}
