"""Runs the python blocks of the Markdown pages in the arguments, under spark-submit.

A block must print exactly the text block that follows it directly, or nothing if there is none.
"""

import contextlib
import io
import re
import sys
from pathlib import Path

from pyspark.sql import SparkSession

PYTHON_BLOCK = re.compile(r"```python\n(.*?)```(?:\s*```text\n(.*?)```)?", re.DOTALL)


def run_page(page: Path, spark: SparkSession) -> None:
    blocks = PYTHON_BLOCK.findall(page.read_text(encoding="utf-8"))
    if not blocks:
        sys.exit(f"{page} has no python block")
    for code, expected in blocks:
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exec(code, {"spark": spark.newSession()})
        actual = output.getvalue()
        if actual.split() != expected.split():
            sys.exit(f"{page}:\n{code}\nActual output:\n{actual}\nExpected output:\n{expected}")
    print(f"{page}: {len(blocks)} python blocks passed")


if __name__ == "__main__":
    session = SparkSession.builder.getOrCreate()
    for argument in sys.argv[1:]:
        run_page(Path(argument), session)
