"""Runs the `pyspark` system of benchmarks/queries, using the sandbox's child process protocol."""
import base64
import sys
import time

from pyspark.sql import SparkSession

spark = (SparkSession.builder.master("local[2]")
         .config(map={"spark.jars": sys.argv[1], "spark.driver.memory": "2g", "spark.ui.enabled": "false"})
         .getOrCreate())
views = set()
for line in sys.stdin:
    view, fields, sql, *options = base64.b64decode(line).decode().split("\n")
    start = time.perf_counter()
    if view not in views:
        reader = spark.read.format("hbase").schema(fields)
        reader.options(**dict(option.split("=", 1) for option in options)).load().createTempView(view)
        views.add(view)
    rows = spark.sql(sql).collect()
    millis = (time.perf_counter() - start) * 1000
    formatted_rows = sorted(f"[{','.join(map(str, row))}]" for row in rows)
    response = f"{millis} [{', '.join(formatted_rows)}]"
    print("\nchild-response", base64.b64encode(response.encode()).decode(), flush=True)
