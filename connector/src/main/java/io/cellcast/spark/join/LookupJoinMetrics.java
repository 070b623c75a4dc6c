package io.cellcast.spark.join;

import io.cellcast.spark.read.ScanMetrics;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** What the SQL tab shows of a lookup join: its own counts, and those of a scan. */
record LookupJoinMetrics(
    SQLMetric outputRows,
    SQLMetric keysRequested,
    SQLMetric rowsFound,
    Map<String, SQLMetric> scanMetrics)
    implements Serializable {
  static LookupJoinMetrics register(SparkContext context) {
    Map<String, SQLMetric> scanMetrics = new HashMap<>();
    for (CustomMetric metric : ScanMetrics.getSupportedMetrics()) {
      scanMetrics.put(metric.name(), SQLMetrics.createV2CustomMetric(context, metric));
    }
    return new LookupJoinMetrics(
        SQLMetrics.createMetric(context, "number of output rows"),
        SQLMetrics.createMetric(context, "keys requested"),
        SQLMetrics.createMetric(context, "rows found"),
        scanMetrics);
  }

  Map<String, SQLMetric> toMap() {
    Map<String, SQLMetric> metrics = new HashMap<>(scanMetrics);
    metrics.put("numOutputRows", outputRows);
    metrics.put("keysRequested", keysRequested);
    metrics.put("rowsFound", rowsFound);
    return metrics;
  }

  void addScanMetrics(CustomTaskMetric[] values) {
    for (CustomTaskMetric value : values) {
      Objects.requireNonNull(scanMetrics.get(value.name())).add(value.value());
    }
  }
}
