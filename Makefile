BIN := .venv/bin
# Where Python may not write bytecode itself, every start would compile the project again.
PRECOMPILE := $(BIN)/python -m compileall -q -x 'bundled/[a-z]+/|portable/' \
	adjudge migrations web judge problems checkers
# One more than the cores, since some tests wait for a lease to end.
TEST_PROCESSES := $(shell n=$$(nproc); echo $$((n < 4 ? n + 1 : 4)))
.PHONY: run test lint bench
.NOTPARALLEL:

# Pass options as in: make run ARGS="--host 0.0.0.0 --port 8080"
run: .venv/installed
	@scripts/install-packages run
	@$(PRECOMPILE)
	@exec $(BIN)/adjudge serve $(ARGS)

test: .venv/installed-dev .tools/problemtools
	@scripts/install-packages test
	@$(PRECOMPILE)
	$(BIN)/pytest -n $(TEST_PROCESSES) --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	@scripts/install-packages bench
	@$(PRECOMPILE)
	$(BIN)/python -m bench $(ARGS)

# Only its default validator is used, as a reference, so it needs none of its libraries.
.tools/problemtools:
	@.tools/bin/uv pip install -q --python .venv --no-deps --target $@ problemtools==1.20260907

.venv/installed: pyproject.toml constraints.txt
	@scripts/install-python .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt
	@scripts/install-python '.[dev]'
	@touch $@ .venv/installed
