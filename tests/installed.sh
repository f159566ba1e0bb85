#!/usr/bin/env bash
# Installs the committed project from a wheel and from a git URL, each into a clean environment
# outside the checkout, and runs every command there. With `lowest`, it installs the wheel alone,
# with the lowest version that pyproject.toml allows of each dependency.
set -euo pipefail
checkout=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

only_under_our_name() {
  python - <<'PYTHON'
from importlib.metadata import files

tops = {file.parts[0] for file in files("wondersmith") if file.name != "wondersmith"}
strays = {top for top in tops if top != "wondersmith" and not top.endswith(".dist-info")}
assert not strays, f"Installed outside wondersmith: {strays}"
PYTHON
}

every_command() {
  wondersmith --version
  wondersmith new "my páck"
  cp "$scratch"/clone/tests/samples/{harbour.csv,table.json} .
  wondersmith check "my páck" base-2e armada teams
  wondersmith test "my páck" --games 1
  wondersmith format "my páck" --check
  wondersmith play dice --record game.json
  wondersmith replay game.json
  for command in score moves explain; do wondersmith "$command" table.json; done
  wondersmith simulate free-city --games 4 --workers 1
  wondersmith import harbour.csv --output harbour.wonder
  wondersmith train harbour.wonder --games 16 --workers 1
  wondersmith balance harbour.wonder --only "Sea Wall" --precision 10 --workers 1 --report report.html
  wondersmith schema armada
  for format in json xlsx zip; do wondersmith export "my páck" --output "pack.$format"; done
  wondersmith import pack.xlsx --output "my páck"
  for format in pdf png svg tts html; do wondersmith print pack.zip --output "out-$format" --format $format; done
}

the_editor() {
  wondersmith edit "my páck" --port 0 --no-browser >editor.txt &
  editor=$!
  trap 'kill $editor; wait $editor || true' EXIT
  until address=$(grep --no-messages --only-matching 'http://.*' editor.txt); do kill -0 $editor; sleep 1; done
  for path in "" assets/codemirror.js; do curl --fail --silent --show-error "$address/$path"; done
  # The server runs no page until a browser comes, so each is run here without one.
  python - <<'PYTHON'
from streamlit.testing.v1 import AppTest

script = """
from pathlib import Path
from wondersmith.editor.app import session, shell

shell.show(session.Home(Path.cwd(), "my páck"))
"""
app = AppTest.from_string(script, default_timeout=120)
for page in ("author", "library", "try_out", "play", "balance", "share"):
    app.session_state["next page"] = page
    app.run()
    assert not app.exception and not app.error, (page, app.exception, app.error)
PYTHON
}

git clone --quiet "$checkout" clone
python3 -m pip wheel --quiet --no-deps --wheel-dir wheels ./clone
sources=("$scratch"/wheels/*.whl "git+file://$scratch/clone")
: >pins.txt
if [ "${1:-}" = lowest ]; then
  sources=("${sources[0]}[cluster]")
  sed -n '/^dependencies/,/^dev/p' clone/pyproject.toml | grep -Eo '[a-z0-9-]+>=[0-9.]+' | sed 's/>=/==/' >pins.txt
fi
for source in "${sources[@]}"; do
  home=$(mktemp -d -p "$scratch")
  python3 -m venv "$home/env"
  "$home/env/bin/pip" install --quiet --no-compile --constraint pins.txt "$source"
  (
    cd "$home"
    export PATH="$home/env/bin:$PATH" XDG_CACHE_HOME="$home/cache" XDG_DATA_HOME="$home/data"
    only_under_our_name
    every_command
    the_editor
  ) >/dev/null
  echo "Every command works when installed from $source${1:+, with the $1 versions}"
done
