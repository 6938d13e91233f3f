PYTHON ?= python3
BACKEND ?= auto
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check
ASSETS := site_builder/assets/site.css

.PHONY: site serve test test-install lint runs bench pin

site: .venv/site.stamp $(ASSETS)
	$(BIN)/gaborlab site

# Builds a site only where there is none, since the one in _site may be of the user's own runs.
serve: .venv/site.stamp
	test -f _site/index.html || $(MAKE) site
	$(BIN)/gaborlab serve

test: .venv/dev.stamp $(ASSETS)
	$(BIN)/pytest --numprocesses 2 --dist loadfile --ignore tests/install

# Builds a wheel and installs it, and the git repository, into clean environments.
test-install: .venv/dev.stamp $(ASSETS)
	$(BIN)/pytest tests/install

lint: .venv/dev.stamp node_modules/.stamp
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	npm run --silent lint

# Trains into _runs, which can be resumed, and replaces the published runs only when all are done.
runs: .venv/site.stamp
	for battery in runs/batteries/*.toml; do \
	  $(BIN)/gaborlab battery $$battery --out _runs --backend $(BACKEND) || exit; done
	rm -r runs/published/*/
	mv _runs/*/ runs/published/
	$(BIN)/python -m gaborlab.sfa.experiments

bench: .venv/bench.stamp site
	$(BIN)/python -m benchmarks $(ONLY)

# Needs uv. The largest set is resolved first, so that all three agree.
PIN := uv pip compile pyproject.toml --universal --python-version 3.11 --no-header --no-annotate -q
pin:
	$(PIN) --group dev --group bench -o requirements/bench.txt
	$(PIN) --group dev -c requirements/bench.txt -o requirements/dev.txt
	$(PIN) -c requirements/bench.txt -o requirements/site.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/%.stamp: requirements/%.txt pyproject.toml | $(BIN)/pip
	$(INSTALL) -r $<
	$(INSTALL) --no-deps --editable .
	touch $@

node_modules/.stamp: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	touch $@

$(ASSETS): node_modules/.stamp $(shell find web) $(wildcard wgsl/*.py)
	npm run --silent build
	touch $@
