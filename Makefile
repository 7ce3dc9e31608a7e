PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
READY := .venv/ready

.PHONY: setup demo test test-encoders test-installed test-scikit-learn test-slurm lint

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

# In an environment of its own, so that the other tests go on showing that they need no torch.
.venv/encoders/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --constraint constraints.txt --editable '.[dev,encoders,fast]'
	touch $@

test-encoders: .venv/encoders/ready
	$(<D)/bin/python -m pytest -m encoders tests/encoders
	$(<D)/bin/python -m pytest -k intel tests/unit

# Saved models, under the oldest and the newest scikit-learn that pyproject.toml allows.
ALLOWED := $(shell grep -o 'scikit-learn>=[^"]*' pyproject.toml)
OLDEST := $(shell grep -o 'scikit-learn>=[0-9.]*' pyproject.toml | tr '>' '=')

define test_saved_models_under
	$(PYTHON) -m venv .venv/$(1)
	.venv/$(1)/bin/python -m pip install --quiet --upgrade '$(2)' av opensmile pytest pyyaml skops soxr xgboost-cpu
	.venv/$(1)/bin/python -m pip freeze | grep scikit-learn
	PYTHONPATH=src .venv/$(1)/bin/python -m pytest --noconftest tests/unit/test_format_1.py
endef

test-scikit-learn: $(READY)
	$(call test_saved_models_under,oldest,$(OLDEST))
	$(call test_saved_models_under,newest,$(ALLOWED))

# Needs root, and Debian's slurm-wlm and munge.
test-slurm: $(READY)
	scripts/local-slurm.sh start
	$(BIN)/python -m pytest -m slurm; status=$$?; scripts/local-slurm.sh stop; exit $$status

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint
