package io.cellcast.mapping;

import io.cellcast.bytes.ByteEscaper;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.hbase.HConstants;

/**
 * Parses the option {@code rowkey}, such as {@code 'u_', tenant, '|', code(8), id}.
 *
 * <pre>
 * rowkey  = parts | "(" parts ")"
 * parts   = [part {"," part} [","]]
 * part    = 'literal' | "literal" | (name | `name`) ["(" length ")"]
 * </pre>
 */
final class RowKeyParser {
  private static final String DELIMITERS = ",()'\"`";

  private final String text;
  private int position;
  private int partStart;

  private RowKeyParser(String text) {
    this.text = text;
  }

  static List<KeyPart> parse(String optionValue) {
    String text = optionValue.strip();
    boolean isWrapped = text.startsWith("(") && text.endsWith(")");
    return new RowKeyParser(isWrapped ? text.substring(1, text.length() - 1) : text).parseParts();
  }

  private List<KeyPart> parseParts() {
    List<KeyPart> parts = new ArrayList<>();
    while (!isAtEnd()) {
      partStart = position;
      parts.add(parsePart());
      if (!accept(',') && !isAtEnd()) {
        throw createSyntaxError();
      }
    }
    return List.copyOf(parts);
  }

  private KeyPart parsePart() {
    char first = text.charAt(position);
    if (first == '\'' || first == '"') {
      return new KeyPart.Literal(ByteEscaper.parse(readQuoted(first)));
    }
    String name = first == '`' ? readQuoted(first) : readUnquoted();
    if (name.isEmpty()) {
      throw createSyntaxError();
    }
    return new KeyPart.Field(name, accept('(') ? parseLength(name) : 0);
  }

  private int parseLength(String fieldName) {
    String digits = readUnquoted();
    if (!StringUtils.isNumeric(digits) || !accept(')')) {
      throw createSyntaxError();
    }
    int length = NumberUtils.toInt(digits, 0);
    if (length < 1 || length > HConstants.MAX_ROW_LENGTH) {
      throw new IllegalArgumentException(
          "Option rowkey gives field %s a length of %s. Expected 1 to %d bytes."
              .formatted(fieldName, digits, HConstants.MAX_ROW_LENGTH));
    }
    return length;
  }

  /** A doubled quote character is an escaped quote. */
  private String readQuoted(char quote) {
    StringBuilder value = new StringBuilder();
    while (true) {
      int end = text.indexOf(quote, position + 1);
      if (end < 0) {
        throw createSyntaxError();
      }
      value.append(text, position + 1, end);
      position = end + 1;
      if (position == text.length() || text.charAt(position) != quote) {
        return value.toString();
      }
      value.append(quote);
    }
  }

  private String readUnquoted() {
    int start = position;
    while (position < text.length() && DELIMITERS.indexOf(text.charAt(position)) < 0) {
      position++;
    }
    return text.substring(start, position).strip();
  }

  private boolean accept(char expected) {
    boolean isPresent = !isAtEnd() && text.charAt(position) == expected;
    position += isPresent ? 1 : 0;
    return isPresent;
  }

  /** Skips whitespace first. */
  private boolean isAtEnd() {
    while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
    return position == text.length();
  }

  private IllegalArgumentException createSyntaxError() {
    return new IllegalArgumentException(
        "Invalid option rowkey at \"%s\". Expected comma-separated fields and quoted literals, such as tenant, '|', code(8), id"
            .formatted(text.substring(partStart).strip()));
  }
}
