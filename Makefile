PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate

.PHONY: demo setup setup-dev test test-system lint format docs lock

demo: setup ## A simulated camera with the server in front
	@exec $(BIN)/edgemcp demo $(ARGS)

setup: .venv/.installed ## Install the program as .venv/bin/edgemcp
setup-dev: .venv/.installed-dev

.venv/.installed: requirements/run.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP) --require-hashes -r requirements/run.txt
	$(PIP) --no-deps --no-build-isolation --editable .
	@touch $@

.venv/.installed-dev: requirements/dev.txt .venv/.installed
	$(PIP) --require-hashes -r requirements/dev.txt
	@touch $@

test: setup-dev ## Every test that needs only Python
	$(BIN)/pytest -q -n auto $(ARGS)

test-system: setup-dev ## The tests that drive outside programs
	$(BIN)/pytest -q -m system $(ARGS)

lint: setup-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: setup-dev
	$(BIN)/ruff check --fix-only --quiet
	$(BIN)/ruff format

docs: setup-dev ## Regenerate the tool reference and the schema snapshots
	$(BIN)/python -m tests.support.generated

lock: setup-dev ## Lock the dependencies of pyproject.toml; ARGS=--upgrade takes newer ones
	$(LOCK) $(ARGS) pyproject.toml --group build --group dev -o requirements/dev.txt
	$(LOCK) pyproject.toml --group build -c requirements/dev.txt -o requirements/run.txt
