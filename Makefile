BIN := .venv/bin
# One more than the cores, since some tests wait for a lease to end.
TEST_PROCESSES := $(shell n=$$(nproc); echo $$((n < 4 ? n + 1 : 4)))
# The tests and the benchmarks run uv too; see scripts/install-python.
export UV_SYSTEM_CERTS ?= 1
.PHONY: run quick test lint bench roots toolchains
.NOTPARALLEL:

# Pass options as in: make run ARGS="--host 0.0.0.0 --port 8080"
run:
	@scripts/install-packages run
	@scripts/install-python
	@exec $(BIN)/adjudge serve $(ARGS)

# The tests that start no process: no sandbox, server, database server or browser.
quick:
	@scripts/install-python dev
	$(BIN)/pytest --quick -q -rfE -n auto --maxprocesses 4 --dist loadfile $(ARGS)

test:
	@scripts/install-packages test
	@scripts/install-python dev
	@scripts/install-browser
	@$(MAKE) --silent .tools/problemtools
	$(BIN)/pytest -n $(TEST_PROCESSES) --dist loadfile --no-loadscope-reorder $(ARGS)

lint:
	@scripts/install-python dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench:
	@scripts/install-packages bench
	@scripts/install-python dev
	$(BIN)/python -m bench $(ARGS)

# Installs and judges on bare Debian systems, and in the image. See docs/reference/installing.md.
roots:
	@python3 scripts/try_roots.py $(ARGS)

# Judges under the newest compilers and runtimes.
toolchains:
	@scripts/install-packages run
	@scripts/install-python dev
	@scripts/try-toolchains $(ARGS)

# Only its default validator is used, as a reference, so it needs none of its libraries.
.tools/problemtools:
	@rm -rf $@.part
	@.tools/bin/uv pip install -q --python .venv --no-deps --target $@.part problemtools==1.20260907
	@mv $@.part $@
