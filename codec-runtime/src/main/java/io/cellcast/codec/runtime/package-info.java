/**
 * Finds, binds and runs codecs, for the connector and the contract test alike. Codecs do not use
 * this package, and it may change in any release.
 */
@NullMarked
package io.cellcast.codec.runtime;

import org.jspecify.annotations.NullMarked;
