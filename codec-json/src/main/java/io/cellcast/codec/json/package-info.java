/** The {@code json} codec: one JSON value per cell, read as the declared type. */
@NullMarked
package io.cellcast.codec.json;

import org.jspecify.annotations.NullMarked;
