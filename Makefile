PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q -n auto --dist loadfile

.PHONY: install install-neural demo test test-data test-slow lint dashboard refit

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/python -m compileall -q jointmc
	touch $@

install-neural: install
	$(BIN)/pip install --quiet --editable '.[dev,neural]'

demo: install
	$(BIN)/python run.py

test: install
	$(PYTEST) -m 'not data and not slow'

test-data: install
	$(PYTEST) -m 'data and not slow'

test-slow: install-neural
	$(BIN)/pytest -q -m slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Each fit uses the ones before it. The demo is only what the command scores afterwards.
refit: install-neural
	for fit in tracking carrying motion paper masks finder objects outliner box_outliner; do \
		$(BIN)/jointmc fit fit=$$fit hydra.run.dir=outputs/refit/$$fit && \
		cp outputs/refit/$$fit/potentials.json jointmc/potentials/parameters/$$fit.json || exit; \
	done

dashboard: install
	$(BIN)/jointmc dashboard
