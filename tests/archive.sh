#!/usr/bin/env bash
# Archives a study, follows the archive's README in a new environment, and compares the regret.
set -euo pipefail
bin="$(cd "$(dirname "$0")/.." && pwd)/.venv/bin"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch"/{author/study,author/data,reader}

cd "$scratch/author/study"
printf 'item,rate\na,0.9\nb,0.85\nc,0.4\n' > ../data/rates.csv
echo 'WIDTH = 2.0' > constants.py
cat > mine.py <<'END'
from constants import WIDTH
from graphbandits.verbs import index

@index
def mine(mean, n):
    return mean + WIDTH / n
END
cat > study.yaml <<END
archive: {include: [../data/rates.csv]}
experiments:
  mine:
    algorithms: [ucb-n, {file: mine.py}]
    distributions: [{file: $scratch/author/data/rates.csv, column: rate}]
    epsilons: 0.1
    horizon: 500
    seeds: 4
END
"$bin/graphbandits" run --cores 2 --configfile study.yaml
"$bin/graphbandits" archive study.yaml

cd "$scratch/reader"
"$bin/python" -m zipfile -e ../author/study/study.zip .
rm -r ../author
if grep -rqaF -e "$scratch" -e "$HOME/" study; then
    echo "The archive names a folder of its author's." >&2
    exit 1
fi
mv study/results theirs
"$bin/python" -m venv env
. env/bin/activate
cd study
sed -n '/^```sh/,/^```$/p' README.md | grep -v '```' | bash -ex
python -c "
import graphbandits
ours, theirs = (graphbandits.load(f'{folder}/mine', 'runs') for folder in ('rerun', '../theirs'))
assert len(ours) and ours.regret.equals(theirs.regret)"
