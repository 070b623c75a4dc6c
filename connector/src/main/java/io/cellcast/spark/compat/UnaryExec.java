package io.cellcast.spark.compat;

import java.util.List;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/**
 * A physical operator with one child that links on Scala 2.12 and 2.13. Overrides must return
 * {@code immutable.Seq}: that is the signature in 2.13, and javac adds the bridge for 2.12.
 */
public abstract class UnaryExec extends SparkPlan {
  private static final long serialVersionUID = 1L;

  private final SparkPlan child;

  protected UnaryExec(SparkPlan child) {
    this.child = child;
  }

  public final SparkPlan child() {
    return child;
  }

  protected abstract UnaryExec withChild(SparkPlan newChild);

  /** What EXPLAIN prints after the operator's name. */
  protected abstract String describeArguments();

  @Override
  public final Seq<SparkPlan> children() {
    return ScalaInterop.toScalaList(List.of(child));
  }

  @Override
  public final SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children) {
    return withChild(ScalaInterop.toJavaList(children, SparkPlan.class).get(0));
  }

  /** The signature in Scala 2.13. */
  public final TreeNode<?> withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> children) {
    return withChild(ScalaInterop.toJavaList(children, SparkPlan.class).get(0));
  }

  /** Spark passes the elements of this product, of which only the child can have changed. */
  @Override
  public final SparkPlan makeCopy(Object[] elements) {
    SparkPlan copy = withChild((SparkPlan) elements[1]);
    copy.copyTagsFrom(this);
    return copy;
  }

  @Override
  public final SparkPlan clone() {
    return makeCopy(new Object[] {describeArguments(), child.clone()});
  }

  @Override
  public final int productArity() {
    return 2;
  }

  @Override
  public final Object productElement(int index) {
    return index == 0 ? describeArguments() : child;
  }

  @Override
  public final boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }
}
