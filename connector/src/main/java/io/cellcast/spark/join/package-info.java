/** The lookup join: its planner strategy, cost model and physical operator. */
@NullMarked
package io.cellcast.spark.join;

import org.jspecify.annotations.NullMarked;
