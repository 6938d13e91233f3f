PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet

.PHONY: site serve test lint runs bench pin

site: .venv/site.stamp assets
	$(BIN)/gaborlab site

serve: site
	$(BIN)/gaborlab serve

test: .venv/dev.stamp assets
	$(BIN)/pytest

lint: .venv/dev.stamp node_modules/.stamp
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	npm run --silent lint
