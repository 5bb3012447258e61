PYTHON ?= python3
RUN := .venv/bin/python
# Taken from the environment, not pasted into the command, so that it stays one argument.
export P B

.PHONY: help book pdf lab test page look check notebooks bench lock clean environment tools

help: ## list these commands
	@sed -n 's/^\([a-z]*\):.*## /\1|/p' Makefile | awk -F'|' '{printf "make %-10s %s\n", $$1, $$2}'

book: environment ## run every section and write the site to _build/html
	@$(RUN) -m book._ext.build

pdf: tools ## the same, and print it as _build/html/mlnotes.pdf, which the site then offers
	@MLNOTES_PDF=1 $(RUN) -m book._ext.build

lab: environment ## open the notebooks in JupyterLab
	@$(RUN) -m jupyterlab --allow-root --LabApp.default_url=/lab/tree/notebooks/start-here.ipynb

test: export OMP_NUM_THREADS = 1
test: export OPENBLAS_NUM_THREADS = 1
test: tools ## lint, types, the build, and all tests, with those in a browser
	$(RUN) -m ruff check .
	$(RUN) -m ruff format --check --exclude notebooks --exclude '*.md' .
	$(RUN) -m mypy
	$(RUN) -m book._ext.build
	$(RUN) -m pytest -q -n 3 --dist loadgroup --doctest-modules mlnotes tests

page: environment ## run and render one section: make page P=latent/em
	@$(RUN) -m book._ext.build "$$P"

look: tools ## the same, then take screenshots of it
	@$(RUN) -m tools.look "$$P"

check: tools page ## the same, then run the tests that every section must pass
	@$(RUN) -m pytest -q tests/sections --section "$$P"

notebooks: environment ## regenerate notebooks/ from book/, keeping any that you edited
	@$(RUN) -m book._ext.notebooks

bench: tools ## time it all, or some: make bench B=algorithms; make bench B=explorers P=latent
	@$(RUN) -m benchmarks "$$B" "$$P"

lock: tools ## pin the requirements files again from pyproject.toml
	$(RUN) -m tools.lock

clean: ## delete _build
	rm -rf _build

environment:
	@$(PYTHON) tools/environment.py requirements.txt

tools:
	@$(PYTHON) tools/environment.py requirements.txt requirements-dev.txt
	@$(RUN) -m tools.chromium
