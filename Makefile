CORES ?= all
BIN := .venv/bin
UV := $(shell command -v uv || echo $(BIN)/uv)

.PHONY: paper quick test test-slurm lint benchmark notebooks setup

paper: setup  ## both papers at full scale, into results/
	$(BIN)/snakemake --cores $(CORES)

quick: setup  ## every kind of output in about a minute, into results-quick/
	$(BIN)/snakemake --cores $(CORES) --configfile config/quick.yaml

test: setup
	$(BIN)/pytest -n 2 --dist loadgroup

test-slurm: setup  ## as root, with Debian's slurm-wlm, munge and iproute2
	bash tests/slurm/run.sh

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint --configfile config/quick.yaml

benchmark: setup
	$(BIN)/python benchmarks/engine.py
	$(BIN)/python benchmarks/scaling.py
	$(BIN)/python benchmarks/files.py

RESULTS ?= $(if $(wildcard results/overview.ipynb),results,results-quick)
notebooks: setup
	@test -f "$(RESULTS)/overview.ipynb" || { echo "No notebooks yet: run make paper or make quick."; exit 1; }
	JUPYTER_PREFER_ENV_PATH=1 $(BIN)/jupyter-lab --ServerApp.root_dir="$(RESULTS)" --LabApp.default_url=/lab/tree/overview.ipynb $(JUPYTER)

setup: .venv/synced

.venv/synced: pyproject.toml uv.lock
	test -x $(BIN)/python || python3 -m venv .venv
	test -x "$(UV)" || $(BIN)/python -m pip install --quiet uv
	"$(UV)" sync --locked --inexact --python $(BIN)/python
	touch $@
