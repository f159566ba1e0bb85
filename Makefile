PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
# mypy and import-linter cannot follow the package-dir mapping, so they read a tree of links.
LINKED := .venv/linked/wondersmith

.PHONY: bench-table runtime runtime-check differential linked expansions bench-printing bots worths bot-figures balance-figures fuzz install-check lowest-check promises reference homebrew run test lint types bench edit bench-editor codemirror

EXAMPLE := cards/examples/lighthouse-keepers
run: $(READY)
	@$(BIN)/wondersmith check $(EXAMPLE)
	@$(BIN)/wondersmith test $(EXAMPLE)
	@echo
	@$(BIN)/wondersmith balance $(EXAMPLE) --only "Signal Fire" --only "Great Lens"
	@printf '\nNext: "make edit" opens the editor on a copy of this example.\n'

edit: $(READY)
	@test -e my-pack || cp -R $(EXAMPLE) my-pack
	@$(BIN)/wondersmith edit my-pack

bench-editor: $(READY)
	$(BIN)/python tests/benchmarks/editor.py

# Only for changing the text editor's bundle, which is committed: this needs Node.
codemirror:
	mkdir -p build/codemirror
	cp editor/app/code_editor/bundle/* build/codemirror
	cd build/codemirror && npm install --no-package-lock && node build.js $(CURDIR)/editor/app/static

test: $(READY)
	$(BIN)/pytest -q -n auto

linked: $(READY)
	mkdir -p $(LINKED)
	ln -sfn $(CURDIR)/editor/api/* $(CURDIR)/dsl $(CURDIR)/editor $(LINKED)

lint: linked
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PYTHONPATH=$(dir $(LINKED)) $(BIN)/lint-imports --no-cache

types: linked
	MYPYPATH=$(dir $(LINKED)) $(BIN)/mypy -p wondersmith

# The native engine's runtime is committed. Only changing its C needs a compiler.
RUNTIME := dsl/native/runtime.wasm
runtime: $(READY)
	$(BIN)/pip install --quiet --editable ".[runtime]"
	$(BIN)/python -m ziglang cc @dsl/native/runtime/flags.txt $(sort $(wildcard dsl/native/runtime/*.c)) -o $(RUNTIME)
	chmod -x $(RUNTIME)

runtime-check:
	$(MAKE) runtime RUNTIME=.venv/runtime.wasm
	cmp .venv/runtime.wasm $(RUNTIME)

# Both engines on many more games and generated packs, and those under the sanitizers.
differential: $(READY)
	FUZZ_FROM=1000 FUZZ_SCALE=10 $(BIN)/pytest -q -n auto tests/native

# The last release, to measure and compare with. It runs with this folder on PYTHONPATH.
RELEASE := .venv/release
$(RELEASE): | $(READY)
	git archive --format=tar.gz --prefix=release/ a17ed67 > $@.tar.gz
	$(BIN)/python -m pip install --quiet --no-deps --target $@ $@.tar.gz

$(RELEASE)/checkout: | $(RELEASE)
	git archive --prefix=checkout/ a17ed67 | tar -x -C $(RELEASE)

promises: $(RELEASE)/checkout
	$(BIN)/pytest -q -n auto tests/promises

bench: $(RELEASE)
	$(BIN)/python tests/benchmarks/speed.py

# The strong bot's shipped weights. Each pack's add to those of the packs it uses: base goes first.
WEIGHTS := editor/bots/shipped/weights
LESSONS := base:100000 base:400000 base-2e:30000 leaders:30000 armada:24000 cities:16000 \
  wonder-pack:10000 edifice:10000 leaders-2e:20000 cities-2e:12000 dice:40000 teams:4000 \
  free-city:10000
bots: $(READY)
	rm -f $(WEIGHTS)/*.json
	for each in $(LESSONS); do pack=$${each%:*}; \
	  $(BIN)/wondersmith train $$pack --games $${each#*:} --output $(WEIGHTS)/$$pack.json || exit; done

# The shipped worths of the official pieces. Measure them again after `make bots`.
SHIP := $(BIN)/python -m wondersmith.editor.playtest.balance
EXPANSIONS := leaders cities wonder-pack armada edifice "leaders-2e leaders" "cities-2e cities" dice
worths: $(READY)
	for pack in base base-2e; do for n in 3 4 5; do $(SHIP) whole $$n $$pack || exit; done; done
	for pack in $(EXPANSIONS); do $(SHIP) new 4 $$pack || exit; done

bot-figures: $(RELEASE)
	$(BIN)/python tests/benchmarks/bots.py

balance-figures: $(READY)
	$(BIN)/python tests/benchmarks/verdicts.py

bench-table: $(READY)
	$(BIN)/python tests/benchmarks/table.py
	$(BIN)/python tests/benchmarks/table.py --browsers

bench-printing: $(READY)
	$(BIN)/python tests/benchmarks/printing.py

reference: $(READY)
	$(BIN)/python -m wondersmith.editor.reference docs/reference

homebrew: $(READY)
	HOMEBREW_GAMES=300 $(BIN)/pytest -q --durations=3 tests/homebrew/test_together.py -k random_games

expansions: $(READY)
	EXPANSION_GAMES=1000 $(BIN)/pytest -q -n auto tests/packs/test_random_games.py

fuzz: $(READY)
	FUZZ_FROM=1000 FUZZ_SCALE=50 $(BIN)/pytest -q -n auto tests/dsl/test_properties.py tests/homebrew/test_menus.py

install-check:
	tests/installed.sh

lowest-check:
	tests/installed.sh lowest

$(READY): pyproject.toml
	@echo "Setting up, once. This takes a few minutes."
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	@$(BIN)/python -m compileall -q dsl editor
	@touch $@
