PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
# mypy and import-linter cannot follow the package-dir mapping, so they read a tree of links.
LINKED := .venv/linked/wondersmith

.PHONY: linked expansions bench-printing bots worths bot-figures balance-figures fuzz install-check lowest-check reference homebrew run test lint types bench edit bench-editor codemirror

run: $(READY)
	$(BIN)/wondersmith check cards/examples/lighthouse-keepers
	$(BIN)/wondersmith test cards/examples/lighthouse-keepers
	$(BIN)/wondersmith simulate cards/examples/lighthouse-keepers --games 500

edit: $(READY)
	test -e my-pack || cp -R cards/examples/lighthouse-keepers my-pack
	$(BIN)/wondersmith edit my-pack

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

bench: $(READY)
	$(BIN)/python tests/benchmarks/speed.py

# The strong bot's shipped weights. Each pack's add to those of the packs it uses: base goes first.
WEIGHTS := editor/bots/shipped/weights
LESSONS := base:2000 base:2000 dice:1024 armada:320 base-2e:96 teams:96 free-city:96
bots: $(READY)
	rm -f $(WEIGHTS)/*.json
	for each in $(LESSONS); do pack=$${each%:*}; \
	  $(BIN)/wondersmith train $$pack --games $${each#*:} --output $(WEIGHTS)/$$pack.json || exit; done

# The shipped worths of the official pieces. Measure them again after `make bots`.
worths: $(READY)
	for players in 3 4; do $(BIN)/python -m wondersmith.editor.playtest.balance base $$players || exit; done

bot-figures: $(READY)
	$(BIN)/python tests/benchmarks/bots.py

balance-figures: $(READY)
	$(BIN)/python tests/benchmarks/verdicts.py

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
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	$(BIN)/python -m compileall -q dsl editor
	touch $@
