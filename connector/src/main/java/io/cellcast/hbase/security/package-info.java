/** Logins, delegation tokens and the credentials of tasks. */
@NullMarked
package io.cellcast.hbase.security;

import org.jspecify.annotations.NullMarked;
