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

# Notes each command that is run, so that a new one cannot be left out.
wondersmith() {
  echo "$1" >>commands.txt
  command wondersmith "$@"
}

none_was_left_out() {
  python - <<'PYTHON'
from pathlib import Path
from wondersmith.editor.cli.commands import app

left_out = {each.name for each in app.registered_commands} - {*Path("commands.txt").read_text().split()}
assert not left_out, f"Not run: {left_out}"
PYTHON
}

# Starts a command that serves, until this shell ends, and sets `address` to the first that it prints.
serve() {
  echo "$1" >>commands.txt
  "$home/env/bin/wondersmith" "$@" >"$1.txt" &
  server=$!
  trap 'kill $server; wait $server || true' EXIT
  until address=$(grep -s -m 1 -o 'http://.*' "$1.txt"); do kill -0 $server; sleep 1; done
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
  for engine in native python; do wondersmith simulate free-city --games 4 --workers 2 --engine $engine; done
  wondersmith import harbour.csv --output harbour.wonder
  wondersmith train harbour.wonder --games 16 --workers 1
  wondersmith balance harbour.wonder --only "Sea Wall" --precision 10 --workers 1 --report report.html
  wondersmith schema armada
  for format in json xlsx zip; do wondersmith export "my páck" --output "pack.$format"; done
  wondersmith import pack.xlsx --output "my páck"
  for format in pdf png svg tts html; do wondersmith print pack.zip --output "out-$format" --format $format; done
  wondersmith translate "my páck" --language pl
  wondersmith print "my páck" --language pl --booklet --output box.pdf
}

the_language_server() {
  echo lsp >>commands.txt
  python - <<'PYTHON'
import asyncio
from pathlib import Path
from lsprotocol import types
from pygls.lsp.client import LanguageClient

async def first_error():
    client, published = LanguageClient("installed", "1"), asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda each: published.put_nowait(each))
    await client.start_io("wondersmith", "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    uri = Path("my páck/new.wonder").resolve().as_uri()
    item = types.TextDocumentItem(uri, "wonder", 1, 'change card "Altar"\n  ponits 3\n')
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    while (found := await published.get()).uri != uri:
        pass
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return found.diagnostics[0].message

assert "Did you mean 'points'?" in asyncio.run(asyncio.wait_for(first_error(), 120))
PYTHON
}

a_hosted_table() (
  serve host "my páck" --players 3 --people 1 --port 0
  for path in "" files/table.js; do curl --fail --silent --show-error "${address%/}/$path"; done
  python - "${address%/}" <<'PYTHON'
import json, sys
from websockets.sync.client import connect

with connect(sys.argv[1].replace("http", "ws", 1) + "/live") as table:
    assert json.loads(table.recv(60))
PYTHON
)

the_editor() (
  serve edit "my páck" --port 0 --no-browser
  for path in "" assets/codemirror.js; do curl --fail --silent --show-error "$address/$path"; done
  # The server runs no page until a browser comes, so each is run here without one.
  python - <<'PYTHON'
from streamlit.testing.v1 import AppTest
from wondersmith.editor.app.shell import PAGES

script = """
from pathlib import Path
from wondersmith.editor.app import session, shell

shell.show(session.Home(Path.cwd(), "my páck"))
"""
app = AppTest.from_string(script, default_timeout=120)
for page, *_ in PAGES:
    app.session_state["next page"] = page
    app.run()
    assert not app.exception and not app.error, (page, app.exception, app.error)
PYTHON
)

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
    the_language_server
    a_hosted_table
    the_editor
    none_was_left_out
  ) >/dev/null
  echo "Every command works when installed from $source${1:+, with the $1 versions}"
done
