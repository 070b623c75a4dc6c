/** Classes that run in the sandbox's child JVM, on HBase's classpath. */
@NullMarked
package io.cellcast.sandbox.server;

import org.jspecify.annotations.NullMarked;
