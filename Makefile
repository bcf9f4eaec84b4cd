PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint wheel bench

demo: .venv/.product
	$(BIN)/litdigest demo

test: .venv/.dev
	$(BIN)/python -m pytest -q -n auto

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

wheel: .venv/.dev
	$(BIN)/python -m pytest -q -n 2 -m install

bench:  # the peers have needs of their own, so they get their own environment
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install -q --disable-pip-version-check -e ".[bench]"
	.venv-bench/bin/python -m benchmarks

.venv/.product: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q --disable-pip-version-check -c constraints.txt -e .
	touch $@

.venv/.dev: .venv/.product
	$(BIN)/python -m pip install -q --disable-pip-version-check -c constraints.txt -e ".[dev,dlt,review]"
	touch $@
