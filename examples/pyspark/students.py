"""Reads, writes and streams to the HBase of ./demo --serve, which prints the options to run it with.

    spark-submit <those options> examples/pyspark/students.py
"""

import tempfile

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()

students = (
    spark.read.format("hbase")
    .schema("id INT, name STRING, age INT")
    .option("codec", "text")
    .load("student_info")
)
students.where("name = 'gq'").show()

# The same options serve a write and a read. The key is a name, a zero byte and a binary INT.
mapping = {"table": "student_cards", "rowkey": r"name, '\x00', id", "codec.card": "json"}
cards = students.select("name", "id", F.struct("age", F.lit(True).alias("active")).alias("card"))
cards.write.format("hbase").options(**mapping).mode("append").save()

stored = spark.read.format("hbase").schema(cards.schema).options(**mapping).load()
stored.where("name = 'zs'").select("id", "card.age").show()

# A join on the row key is a lookup join, which reads only the rows with these keys.
keys = spark.sql("SELECT * FROM VALUES ('zs', 2), ('xy', 3) AS t(name, id)")
joined = keys.join(stored, ["name", "id"], "left").select("name", "card.age").orderBy("name")
joined.show()
joined.explain()

# A stream upserts too: here, a running count for each age.
with tempfile.TemporaryDirectory() as directory:
    students.write.json(f"{directory}/arrivals")
    (
        spark.readStream.schema(students.schema)
        .json(f"{directory}/arrivals")
        .groupBy("age")
        .count()
        .writeStream.format("hbase")
        .options(table="student_ages", rowkey="age", checkpointLocation=f"{directory}/checkpoint")
        .outputMode("update")
        .trigger(availableNow=True)
        .start()
        .awaitTermination()
    )

spark.sql("""
    CREATE TEMPORARY VIEW ages (age INT, count BIGINT)
    USING hbase OPTIONS (table 'student_ages', rowkey 'age')""")
spark.sql("SELECT * FROM ages").show()
