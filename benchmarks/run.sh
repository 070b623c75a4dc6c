# Sourced by the benchmark scripts: builds unless --no-build is given, then runs the class in $main.
cd "$(dirname "$0")/.."

if [[ ${1:-} == --no-build ]]; then
  shift
else
  mvn -q -B -pl bundle,benchmarks -am -DskipTests package >&2
fi
exec sh benchmarks/target/java.sh -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 "$main" "$@"
