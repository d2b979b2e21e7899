WHICH := python3 -c 'import sys; print(sys.executable)'
# Outside this folder too, since pyenv insists on the version that .python-version names for hosts.
PYTHON ?= $(shell $(WHICH) 2>/dev/null || (cd / && $(WHICH)))
BIN := .venv/bin
INSTALLED := .venv/installed
TORCH := .venv/torch-installed
PIN := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-header --no-annotate $(if $(UPGRADE),--upgrade)

.PHONY: run test lint programs browser kernels postgres messages requirements installs browsers

run: $(INSTALLED)
	$(BIN)/wallgo run --or-demo

# Five processes on two cores, since many tests wait for a bot or a browser.
test:
	$(MAKE) --no-print-directory --jobs 2 $(TORCH) programs
	$(MAKE) --no-print-directory --jobs 2 lint kernels
	$(BIN)/pytest -q -n 5 --dist worksteal

lint: $(TORCH) browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	if [ -n "$$CI" ] || command -v npm >/dev/null; then npm run --silent lint; fi

# What takes too long for every change: the installs that hosts make, and the types on Windows.
installs: $(INSTALLED)
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/pytest -q -m slow tests/hosts

# The page's longest tours, and whole games in Firefox and WebKit.
# Debian has no geckodriver: conda-forge and Mozilla do.
browsers: $(INSTALLED)
	.ci/install-packages firefox-esr webkit2gtk-driver xvfb xauth
	xvfb-run --auto-servernum $(BIN)/pytest -q -m slow tests/web

# Compiled once here, or each test process would compile them for itself.
kernels: $(INSTALLED)
	$(BIN)/python -m compileall -q bot engine rendering
	$(BIN)/wallgo doctor ai

# One after the other, since the system's installer takes a lock.
programs:
	$(MAKE) --no-print-directory --jobs 1 browser postgres

browser:
	.ci/install-browser

postgres:
	.ci/install-postgres

# After a change to any text that players read. PART names the folder for new ones.
messages: $(INSTALLED)
	$(BIN)/python -m bot.devtools.messages $(PART)

# After a change to pyproject.toml. With UPGRADE=1, every pin moves to its newest release.
requirements: $(INSTALLED)
	$(BIN)/pip install --quiet uv
	$(PIN) --extra dev --output-file requirements-dev.txt
	$(PIN) --constraint requirements-dev.txt --output-file requirements.txt
	echo '-e .' >> requirements.txt

$(INSTALLED): pyproject.toml requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "wallgo needs Python 3.11 or later: make PYTHON=python3.12 ...")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements-dev.txt --editable .
	touch $@

# For the tests of `wallgo train`. It is pinned here, since a requirements file would also pin
# gigabytes of CUDA libraries. A build for the processor alone that is already installed will do.
$(TORCH): $(INSTALLED)
	$(BIN)/pip install --quiet --disable-pip-version-check torch==2.13.0
	touch $@
