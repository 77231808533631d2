#!/usr/bin/env bash
# Installs the wheel in a clean environment outside the checkout, and runs the starter config.
set -euo pipefail
cd "$(dirname "$0")/.."
uv=$(command -v uv || echo "$PWD/.venv/bin/uv")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
place="$scratch/mes études"

"$uv" build --quiet --out-dir "$scratch/dist"
"$uv" venv --quiet --python .venv/bin/python "$place/env"
"$uv" pip install --quiet --compile-bytecode --python "$place/env/bin/python" "$scratch"/dist/*.whl
touch "$scratch/installed"

mkdir "$place/work"
cd "$place/work"
graphbandits="$place/env/bin/graphbandits"
"$graphbandits" --version
"$graphbandits" init
"$graphbandits" copy profiles
"$graphbandits" run --cores 2
"$graphbandits" run --cores 2 --dry-run --configfile config/config.yaml --config results=paper | grep '^simulate '
for file in claims.md my-study/regret.pdf my-study/notebook.ipynb; do test -s "results/$file"; done
test -s profiles/slurm/config.yaml

written=$(find "$place/env" -newer "$scratch/installed")
test -z "$written" || { echo "A read-only install would fail on: $written"; exit 1; }
echo "The wheel works."
