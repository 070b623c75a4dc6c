/** The {@code phoenix} codec: Apache Phoenix's values and ascending key parts. */
@NullMarked
package io.cellcast.codec.phoenix;

import org.jspecify.annotations.NullMarked;
