#!/usr/bin/env bash
# Builds a Next.js standalone server on the package, and compares its figures with the CLI's.
# usage: test/install/check-next.sh TARBALL
set -euo pipefail
project=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
server_pid=
trap '[ -z "$server_pid" ] || kill "$server_pid"; rm -rf "$work"' EXIT

cp -r "$project/test/install/next" "$work/source"
cd "$work/source"
npm install --silent "$1" next react react-dom
NEXT_TELEMETRY_DISABLED=1 npx next build >build.log 2>&1 || { cat build.log; exit 1; }
# Only the traced files may serve the requests.
mv .next/standalone "$work/standalone"
cd "$work"
rm -rf source

port=$(node -e "const server = net.createServer().listen(0, '127.0.0.1', () => { console.log(String(server.address().port)); server.close(); })")
HOSTNAME=127.0.0.1 PORT=$port node standalone/server.js >/dev/null &
server_pid=$!

check_figure() {
  local file=$1 format=$2 query=$3
  shift 3
  curl -fsS --noproxy '*' --retry 20 --retry-connrefused --retry-delay 1 --retry-max-time 20 --data-binary "@$file" \
    -o served "http://127.0.0.1:$port/matrix?format=$format$query" 2>curl.log || { cat curl.log; exit 1; }
  node "$project/dist/cli.js" "$@" "$file" --locale zh --format "$format" -o - | cmp - served
}

for format in png pdf svg webp; do check_figure "$project/examples/data/digits-bayes.csv" "$format" '' plot --order cluster; done
check_figure "$project/test/fixtures/inputs/workbook.xlsx" png '' plot --order cluster
check_figure "$project/test/fixtures/tables/zstd.parquet" png '' plot --order cluster
check_figure "$project/examples/data/iris.csv" png '&roc' roc
echo 'the Next.js standalone server works'
