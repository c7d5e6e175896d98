PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-citus lint format generate

demo: .venv/installed
	$(BIN)/memdb demo

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Neither Debian nor conda-forge has Citus, so the cluster is yours to start.
test-citus: .venv/installed-dev
	@test -n "$$MEMDB_TEST_URL" || { echo "Set MEMDB_TEST_URL to a superuser's address on a scratch Citus coordinator with three workers."; exit 1; }
	MEMDB_TEST_CITUS=1 $(BIN)/pytest tests/install/test_citus.py tests/sql tests/tending

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python tools/generate_sync.py --check
	$(BIN)/python tools/generate_commands.py --check

format: .venv/installed-dev
	$(BIN)/ruff check --fix-only --quiet
	$(BIN)/ruff format --quiet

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
