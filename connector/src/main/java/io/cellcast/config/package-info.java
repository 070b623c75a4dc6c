/** Declares each option once, and parses option values into typed configurations. */
@NullMarked
package io.cellcast.config;

import org.jspecify.annotations.NullMarked;
