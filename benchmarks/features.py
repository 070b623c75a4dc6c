"""Times each feature by the DataFrame API and by SQL, and checks its result. benchmarks/features runs it."""
import itertools
import statistics
import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession

JAR, ROW_COUNT, ROUND_COUNT = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
CLUSTER = dict(setting.split("=", 1) for setting in sys.argv[4:])
TENANT_COUNT = 50
KEY_COUNT = ROW_COUNT // 100
KEY_FIELDS = "tenant STRING, seq BIGINT"
FIELDS = f"{KEY_FIELDS}, kind STRING, quantity INT, amount BIGINT, detail STRUCT<url: STRING, size: BIGINT>"
MAPPING = {"rowkey": "tenant, '|', seq", "column.detail": "blob:detail", "codec.detail": "compressed",
           "codec.detail.algorithm": "lz4", "codec.detail.inner": "json", "codec.quantity": "ordered"}
NEW_TABLE = {"bulkLoad": "true", "stagingDir": Path("staging").absolute().as_uri(), "numRegions": "6",
             "familyEncoding": "FAST_DIFF"}
SALTED = {"rowkey": "seq", "saltBuckets": "6"}

spark = (SparkSession.builder.master("local[2]")
         .config(map={"spark.jars": JAR, "spark.driver.memory": "2g", "spark.ui.enabled": "false",
                      "spark.ui.showConsoleProgress": "false", "spark.sql.extensions": "io.cellcast.HBaseExtensions",
                      **{f"spark.hadoop.{key}": value for key, value in CLUSTER.items()}})
         .getOrCreate())
run_numbers = itertools.count(1)


def load_table(table, fields, options):
    reader = spark.read.format("hbase").options(**options)
    return (reader.schema(fields) if fields else reader).load(table)


def create_view(table, fields, options):
    option_list = ", ".join(f'{key} "{value}"' for key, value in {"table": table, **options}.items())
    columns = f"({fields})" if fields else ""
    spark.sql(f"CREATE OR REPLACE TEMPORARY VIEW t {columns} USING hbase OPTIONS ({option_list})")


def measure_calls(title, calls, verify):
    """Prints each call's median time. A call gets a new run number, and verify gets that and its result."""
    times = [[] for _ in calls]
    for _ in range(ROUND_COUNT):
        for call, call_times in zip(calls, times):
            if call:
                run = next(run_numbers)
                start = time.perf_counter()
                result = call(run)
                call_times.append((time.perf_counter() - start) * 1000)
                if not verify(run, result):
                    sys.exit(f"Wrong result in run {run} of '{title}': {result}")
    medians = (f"{statistics.median(call_times):.0f}" if call_times else "" for call_times in times)
    print(f"| {title} | {' | '.join(medians)} |", flush=True)


def measure_read(title, transform, sql, expected, table="events", fields=FIELDS, options=MAPPING):
    """transform and sql give one value, from the table's DataFrame and from its view t."""
    def query_dataframe(_):
        return transform(load_table(table, fields, options)).collect()[0][0]

    def query_view(_):
        create_view(table, fields, options)
        return spark.sql(sql).collect()[0][0]

    measure_calls(title, [query_dataframe, query_view], lambda _, result: result == expected)


def measure_write(title, select, fields, options, verify, table="events"):
    """select and table can contain {run}, the run number."""
    def save_dataframe(run):
        rows = spark.sql(select.format(run=run))
        rows.write.format("hbase").options(**options).mode("append").save(table.format(run=run))

    def insert_into_view(run):
        create_view(table.format(run=run), fields, options)
        spark.sql(f"INSERT INTO t BY NAME {select.format(run=run)}")

    measure_calls(title, [save_dataframe, insert_into_view], lambda run, _: verify(run))


def measure_statement(title, sql, verify):
    def execute_statement(run):
        create_view("events", FIELDS, MAPPING)
        spark.sql(sql.format(run=run))

    measure_calls(title, [None, execute_statement], lambda run, _: verify(run))


def count_rows(condition="true", table="events"):
    return load_table(table, FIELDS, MAPPING).where(condition).count()


def create_snapshot(name):
    hbase = spark._jvm.org.apache.hadoop.hbase
    connection = hbase.client.ConnectionFactory.createConnection(spark._jsc.hadoopConfiguration())
    connection.getAdmin().snapshot(name, hbase.TableName.valueOf("events"))
    connection.close()


def create_inputs():
    """Inputs are Parquet files, so that Spark does not know their row counts."""
    rows = spark.range(ROW_COUNT).selectExpr(
        f"'tenant' || id % {TENANT_COUNT} AS tenant", "id AS seq", "md5(string(id % 97)) AS kind",
        "int(id % 1000) AS quantity", "0L AS amount", "struct('/item/' || sha1(string(id)) AS url, id AS size) AS detail")
    keys = rows.where("seq % 100 = seq div 100 % 100").select("tenant", "seq")
    for name, dataframe in {"rows": rows, "keys": keys}.items():
        dataframe.write.parquet(name)
        spark.read.parquet(name).createTempView(name)
    spark.table("rows").write.format("hbase").options(**MAPPING, **NEW_TABLE).save("events")
    spark.table("rows").select("seq", "quantity").write.format("hbase").options(**SALTED).save("salted")
    create_snapshot("loaded")


def measure_reads():
    keys = spark.table("keys")
    measure_read("`inferSchema`, then one row", lambda t: t.limit(1).selectExpr("count(kind)"),
                 "SELECT count(kind) FROM (SELECT * FROM t LIMIT 1)", 1, fields="", options={"inferSchema": "true"})
    for title, options in {"scan": {}, "scan of a temporary snapshot": {"temporarySnapshot": "true"}}.items():
        measure_read(title, lambda t: t.selectExpr("count(kind, quantity, detail.url)"),
                     "SELECT count(kind, quantity, detail.url) FROM t", ROW_COUNT, options=MAPPING | options)
    measure_read("scan, `layout=cells`", lambda t: t.selectExpr("count(_value)"), "SELECT count(_value) FROM t",
                 4 * ROW_COUNT, fields="", options={"layout": "cells"})
    measure_read("lookup join of 1% of the keys", lambda t: keys.join(t, ["tenant", "seq"]).selectExpr("count(detail)"),
                 "SELECT count(detail) FROM keys JOIN t USING (tenant, seq)", KEY_COUNT)
    measure_read("`max` for each of 50 prefixes", lambda t: t.groupBy("tenant").max("seq").selectExpr("min(`max(seq)`)"),
                 "SELECT min(last) FROM (SELECT max(seq) AS last FROM t GROUP BY tenant)", ROW_COUNT - TENANT_COUNT)
    measure_read("salted key range of 1%", lambda t: t.where(f"seq >= 0 AND seq < {KEY_COUNT}").selectExpr("count(quantity)"),
                 f"SELECT count(quantity) FROM t WHERE seq >= 0 AND seq < {KEY_COUNT}", KEY_COUNT,
                 "salted", "seq BIGINT, quantity INT", SALTED)


def measure_updates():
    start_millis = int(time.time() * 1000)
    measure_write("upsert of one column in 1%", "SELECT *, 'upsert{run}' AS kind FROM keys", f"{KEY_FIELDS}, kind STRING",
                  {"rowkey": MAPPING["rowkey"]}, lambda run: count_rows(f"kind = 'upsert{run}'") == KEY_COUNT)
    measure_statement("`MERGE` of 1%", "MERGE INTO t USING keys k ON t.tenant = k.tenant AND t.seq = k.seq"
                      " WHEN MATCHED THEN UPDATE SET kind = 'merge{run}-' || quantity",
                      lambda run: count_rows(f"kind = 'merge{run}-' || quantity") == KEY_COUNT)
    totals = itertools.count(1)
    measure_write("`increment` in 1%", "SELECT *, 1L AS amount FROM keys", f"{KEY_FIELDS}, amount BIGINT",
                  {"rowkey": MAPPING["rowkey"], "increment": "amount"},
                  lambda _: count_rows(f"amount = {next(totals)}") == KEY_COUNT)
    measure_read("`_timestamp >=`, 1% changed", lambda t: t.where(f"_timestamp >= {start_millis}").selectExpr("count(detail)"),
                 f"SELECT count(detail) FROM t WHERE _timestamp >= {start_millis}", KEY_COUNT,
                 fields=f"{FIELDS}, _timestamp BIGINT")
    create_snapshot("changed")
    measure_read("change feed, 1% changed", lambda t: t.selectExpr("count(detail)"), "SELECT count(detail) FROM t",
                 KEY_COUNT, options=MAPPING | {"changesSince": "loaded", "snapshot": "changed"})
    measure_statement("`UPDATE` of one prefix", "UPDATE t SET kind = 'update{run}' WHERE tenant = 'tenant7'",
                      lambda run: count_rows(f"kind = 'update{run}'") == ROW_COUNT // TENANT_COUNT)
    # Each run deletes other rows.
    measure_write("`deleteColumn` in 1%", "SELECT tenant, seq, true AS removed FROM rows WHERE seq % 100 = {run} % 100",
                  f"{KEY_FIELDS}, removed BOOLEAN", {"rowkey": MAPPING["rowkey"], "deleteColumn": "removed"},
                  lambda run: count_rows(f"seq % 100 = {run} % 100") == 0)


create_inputs()
print(f"| {ROW_COUNT:,} rows, Spark {spark.version} | DataFrame, ms | SQL, ms |\n|---|--:|--:|")
measure_reads()
measure_updates()
measure_write("bulk load into a new table", "SELECT * FROM rows", FIELDS, MAPPING | NEW_TABLE,
              lambda run: count_rows(table=f"copy{run}") == ROW_COUNT, "copy{run}")
