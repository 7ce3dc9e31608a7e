PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
READY := .venv/ready

.PHONY: setup demo test test-installed test-slurm lint

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[cluster,dev]'
	touch $@

demo: $(READY)
	$(BIN)/snakemake --cores $(CORES)

test: $(READY)
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal

test-installed: $(READY)
	$(BIN)/python -m pytest -m installed

# Needs root, and Debian's slurm-wlm and munge.
test-slurm: $(READY)
	scripts/local-slurm.sh start
	$(BIN)/python -m pytest -m slurm; status=$$?; scripts/local-slurm.sh stop; exit $$status

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint
