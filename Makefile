PYTHON ?= python3
UV := .tools/bin/uv
SYNC := $(UV) sync --frozen --no-python-downloads --python $(PYTHON) --compile-bytecode
# Three keep two cores busy, but their servers can pass PostgreSQL's default of 100 connections.
WORKERS ?= $(if $(DATABASE_URL),2,3)
PYTEST := .venv/bin/pytest --numprocesses $(WORKERS)

.PHONY: run test test-all bench chaos install lint format

run: install
	.venv/bin/crosshoc serve --demo $(ARGS)

test: .venv/.dev
	$(PYTEST) $(ARGS)

test-all: .venv/.dev
	$(PYTEST) --soak --randomly-seed=default $(ARGS)

bench: .venv/.dev
	.venv/bin/python -m benchmarks.scale $(ARGS)

chaos: .venv/.dev
	.venv/bin/python -m benchmarks.chaos $(ARGS)

install: .venv/.installed

lint: .venv/.dev node_modules/.package-lock.json
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports
	.venv/bin/djade --check $$(find templates -name '*.html')
	.venv/bin/crosshoc makemigrations --check --dry-run
	npm run --silent check

format: .venv/.dev node_modules/.package-lock.json
	.venv/bin/ruff format .
	.venv/bin/ruff check --fix .
	-.venv/bin/djade $$(find templates -name '*.html')
	npm run --silent format

$(UV):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Crosshoc needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet --disable-pip-version-check 'uv>=0.13,<0.14'

.venv/.installed: pyproject.toml uv.lock | $(UV)
	$(SYNC) --no-dev --inexact
	@touch $@

.venv/.dev: pyproject.toml uv.lock | $(UV)
	$(SYNC)
	@touch $@ .venv/.installed

node_modules/.package-lock.json: package-lock.json
	npm ci
