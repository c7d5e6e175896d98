PYTHON ?= python3
BIN := .venv/bin
NODE_BIN := node_modules/.bin

.PHONY: demo test test-page test-citus lint format generate

demo: .venv/installed
	$(BIN)/memdb demo

# A thread for each worker's models and matrices, or they spin against each other.
test: .venv/installed-dev
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --ignore tests/page

# They are skipped without Chromium, except in CI.
test-page: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile tests/page

# Neither Debian nor conda-forge has Citus, so the cluster is yours to start.
test-citus: .venv/installed-dev
	@test -n "$$MEMDB_TEST_URL" || { echo "Set MEMDB_TEST_URL to a superuser's address on a scratch Citus coordinator with three workers."; exit 1; }
	MEMDB_TEST_CITUS=1 $(BIN)/pytest tests/install/test_citus.py tests/sql tests/tending

lint: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python tools/generate_sync.py --check
	$(BIN)/python tools/generate_commands.py --check
	$(NODE_BIN)/biome ci --error-on-warnings
	$(NODE_BIN)/tsc

format: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check --fix-only --quiet
	$(BIN)/ruff format --quiet
	$(NODE_BIN)/biome check --write

generate: format
	$(BIN)/python tools/generate_sync.py
	$(BIN)/python tools/generate_commands.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed

node_modules/installed: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@
