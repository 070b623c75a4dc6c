/** The entry points that users reference by class name. */
@NullMarked
package io.cellcast;

import org.jspecify.annotations.NullMarked;
