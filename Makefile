PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

# Many tests start the program, which is slow without bytecode.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test safety conformance lint snapshots screenshots docs bench wheel

demo: .venv/installed
	$(BIN)/memtui demo

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist worksteal

safety: .venv/installed-dev
	THOROUGH=1 $(BIN)/pytest -n auto --dist worksteal

conformance: .venv/installed-dev
ifdef ARGS
	PYTHONPATH=tests $(BIN)/python -m conformance $(ARGS)
else
	PYTHONPATH=tests $(BIN)/python -m conformance check
	PYTHONPATH=tests $(BIN)/python -m conformance connect
	PYTHONPATH=tests $(BIN)/python -m conformance draft
endif

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

snapshots: .venv/installed-dev
	$(BIN)/pytest tests/snapshots --snapshot-update

screenshots: .venv/installed-dev
	cd tests && ../$(BIN)/python -m support.screenshots ../screenshots

docs: .venv/installed-dev
	cd tests && ../$(BIN)/python -m support.manual

# make bench [STORE="PATH..."] [ONLY="PART..."] [LARGE=FOLDER]
bench: .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[bench]'
	$(BIN)/python tests/benchmarks/bench.py $(STORE) $(if $(LARGE),--large "$(LARGE)") $(if $(ONLY),--only $(ONLY))

wheel: .venv/pyvenv.cfg
	.ci/check-wheel $(BIN)/python

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "memtui needs Python 3.11 or later; try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/installed
