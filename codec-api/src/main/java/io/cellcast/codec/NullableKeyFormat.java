package io.cellcast.codec;

/**
 * Declares that a zero-length key part is NULL, and that a key omits its trailing NULL parts.
 *
 * @param valueTerminator the separator that the format puts after a value of variable width
 * @param nullTerminator the separator that replaces {@code valueTerminator} after a NULL. A key
 *     omits it where only NULL parts follow.
 */
public record NullableKeyFormat(byte valueTerminator, byte nullTerminator) {}
