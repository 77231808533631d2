CORES ?= all
BIN := .venv/bin
UV := $(shell command -v uv || echo $(BIN)/uv)

.PHONY: paper quick published test test-long test-page test-slurm docs lint benchmark notebooks setup

paper: setup  ## both papers at full scale, into results/
	$(BIN)/snakemake --cores $(CORES)

quick: setup  ## a small study in under a minute, into results-quick/
	$(BIN)/snakemake --cores $(CORES) --configfile config/quick.yaml

published: setup  ## five other papers' experiments, into results-published/
	for name in follow-up garivier-cappe mannor-shamir russo-van-roy two-cliques; do \
		$(BIN)/snakemake --cores $(CORES) --configfile config/examples/$$name.yaml || exit; done

test: setup
	$(BIN)/pytest -n 2 --dist loadgroup -m "not long"

test-long: setup  ## the slowest tests
	$(BIN)/pytest -n 2 -m long

test-page: setup  ## needs Chromium or Chrome
	$(BIN)/pytest tests/browser

test-slurm: setup  ## as root, with Debian's slurm-wlm, munge and iproute2
	bash tests/slurm/run.sh

docs: paper published  ## refreshes the numbers and pictures of the reproduction in the docs
	$(BIN)/python docs/refresh.py

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint --configfile config/quick.yaml

benchmark: setup
	$(BIN)/python benchmarks/everyday.py
	$(BIN)/python benchmarks/wide.py
	$(BIN)/python benchmarks/scaling.py
	$(BIN)/python benchmarks/own_code.py
	$(BIN)/python benchmarks/files.py
	$(BIN)/python benchmarks/numba_internals.py
	$(BIN)/python benchmarks/intervals.py
	$(BIN)/python benchmarks/verdicts.py
	$(BIN)/python benchmarks/bayesian_verdicts.py

# The results folder that was made last, unless you name one: make notebooks RESULTS=my-results
RESULTS ?= $(shell dirname "$$(ls -t */overview.ipynb 2>/dev/null | head -n 1)")
notebooks: setup
	@test -f "$(RESULTS)/overview.ipynb" || { echo "No notebooks here yet. Run make paper, or name a results folder: make notebooks RESULTS=path"; exit 1; }
	JUPYTER_PREFER_ENV_PATH=1 $(BIN)/jupyter-lab --ServerApp.root_dir="$(RESULTS)" --LabApp.default_url=/lab/tree/overview.ipynb $(JUPYTER)

setup: .venv/synced

.venv/synced: pyproject.toml uv.lock
	test -x $(BIN)/python || python3 -m venv .venv
	test -x "$(UV)" || $(BIN)/python -m pip install --quiet uv
	"$(UV)" sync --locked --inexact --python $(BIN)/python
	touch $@
