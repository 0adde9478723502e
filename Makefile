# Each target sets up what it needs, in .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALL ?= $(BIN)/python -m pip install

.PHONY: demo test lint neo4j

demo: .venv/.installed
	$(BIN)/stormchain demo

test: .venv/.developing
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/.training
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

neo4j:
	tests/neo4j/start

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(INSTALL) --quiet --editable .
	@touch $@

.venv/.developing: pyproject.toml | $(BIN)/python
	$(INSTALL) --quiet --editable '.[dev]'
	@touch $@

# torch is a large download. With it, `make test` runs the training tests too.
.venv/.training: pyproject.toml | $(BIN)/python
	$(INSTALL) --quiet --editable '.[dev,train,photos-paper,ray]'
	@touch $@
