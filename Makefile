PYTHON ?= python3
BIN := .venv/bin

.PHONY: explore test screenshot

explore: .venv/.runs
	$(BIN)/nlgtui explore

test: .venv/.tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

screenshot: .venv/.runs
	$(BIN)/python scripts/screenshot.py docs/explorer.svg

.venv/.torch:
	$(PYTHON) -m venv .venv
	$(BIN)/python scripts/install_torch.py
	touch $@

.venv/.runs: pyproject.toml .venv/.torch
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.tests: pyproject.toml .venv/.torch
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/.runs
