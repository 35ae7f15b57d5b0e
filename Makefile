PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: test bench
.DELETE_ON_ERROR:

$(VENV)/.core: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.test $(VENV)/.bench: $(VENV)/.%: $(VENV)/.core
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@

test: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses auto

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks $(if $(GRAPHS),--graphs $(GRAPHS)) $(SUITES)
