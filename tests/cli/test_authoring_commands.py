"""`new`, `check`, `format`, `test`, `schema` and `export`."""

import json
from pathlib import Path

import jsonschema
import pytest
from toys import BIDDING

from wondersmith.dsl.errors import Diagnostic, Place
from wondersmith.editor.authoring.findings import folded

EXAMPLE = str(Path(__file__).parents[2] / "cards/examples/lighthouse-keepers")
GUILD = 'card "Mappers Guild"\n  age: 3\n  colour: purple\n  points 2\n'


def test_a_new_pack_is_clean_and_passes_its_test(run):
    assert run("new", "sea peoples").status == 0
    assert run("check --json", "sea peoples").value == {"ok": True, "diagnostics": []}
    assert run("format --check", "sea peoples").status == 0
    assert run("test --games 0", "sea peoples")[:2] == (0, "1 test passed.\n")
    assert 'pack "Sea Peoples"' in Path("sea peoples/pack.wonder").read_text()


def test_a_new_pack_may_share_its_folders_name_with_a_built_in_one(run):
    assert "wondersmith test ./base" in run("new base").out
    assert run("check ./base").status == 0


@pytest.mark.parametrize("name", ["mine/pack.wonder", "mine/deep/other.wonder", "mine"])
def test_new_never_overwrites(run, write, name):
    file = write(name, "precious")
    assert run("new mine").status == 1
    assert file.read_text() == "precious"
    assert list(Path().glob("mine/**/*.wonder")) in ([], [Path(name)])


def test_the_example_has_no_warnings(run):
    assert run("check --json", EXAMPLE).value == {"ok": True, "diagnostics": []}


def test_check_places_every_error(run, write):
    write("bad.wonder", GUILD.replace("purple", "purpel") + "  pionts 1\n")
    result = run("check bad.wonder --json")
    assert (result.status, result.value["ok"]) == (1, False)
    found = [(d["file"], d["line"], d["column"]) for d in result.value["diagnostics"]]
    assert found == [("bad.wonder", 3, 11), ("bad.wonder", 5, 3)]
    assert run("check bad.wonder").out.endswith("2 errors.\n")


def test_an_error_at_one_player_count_fails_the_check_and_bars_only_that_count(run, write):
    write("short.wonder", 'change card "Pawnshop"\n  players: 4\n')
    assert run("check short.wonder").status == 1
    assert run("play short.wonder --players 6 --json").status == 0
    barred = run("play short.wonder --players 7 --json")
    assert (barred.status, barred.out) == (1, "")
    assert "48 cards" in barred.err
    assert run("test short.wonder --games 0").status == 1


def test_warnings_that_differ_by_player_count_are_folded_in_text_only(run):
    text = run("check harbour.wonder").out
    assert text.count("warning:") == 3
    # Toll Gate adds one copy from 3 players on, and another from 5.
    assert (
        "3/4/5/6/7 players: Age 2 has 22/29/37/44/51 cards where the deal needs 21/28/35/" in text
    )
    assert len(run("check harbour.wonder --json").value["diagnostics"]) == 15


def test_findings_about_pieces_with_numbers_in_their_names_are_not_folded():
    def warning(players, name):
        message = f"With {players} players: '{name}' is too dear."
        return Diagnostic("dear", message, Place("a"), "warning", (players,))

    both = [warning(3, "Dock 1"), warning(4, "Dock 2")]
    assert folded(both) == both


def test_format_writes_standard_spellings_and_keeps_comments(run, write):
    file = write("a.wonder", "\ufeffCARD “Inn”  # mine\r\n\tage:2\r\n\tColor: Gray\r\n\tcoin 2\r\n")
    before = file.read_bytes()
    assert run("format a.wonder --check").status == 1
    assert file.read_bytes() == before
    assert run("format a.wonder").status == 0
    assert file.read_bytes() == b'card "Inn"  # mine\r\n  age: 2\r\n  colour: grey\r\n  coins 2\r\n'
    assert run("format a.wonder --check").status == 0


def test_format_spells_one_file_of_a_folder_by_its_whole_pack(run, write):
    words = 'pack "Mine"\n  uses: base\n\nspelling glori for glory\n\neffect glory\n  points 1\n'
    write("mine/words.wonder", words)
    file = write("mine/cards/one.wonder", GUILD + "  glori\n")
    assert run("format mine/cards/one.wonder").status == 0
    assert file.read_text() == GUILD + "  glory\n"


def test_format_leaves_a_broken_file_alone_and_does_the_rest(run, write):
    broken, loose = write("p/a.wonder", 'card "Inn\n'), write("p/b.wonder", GUILD + "\n\n")
    result = run("format p")
    assert result.status == 1
    assert "a.wonder:1" in result.err
    assert (broken.read_text(), loose.read_text()) == ('card "Inn\n', GUILD)


def test_a_failing_scenario_shows_expected_actual_and_events(run, write):
    steps = '  given me.hand = "Tavern"\n  when me.build("Tavern")\n  then me.coins is 9\n'
    write("t.wonder", f'test "rich"\n{steps}\ntest "poor"\n  then me.coins is 3\n')
    result = run("test t.wonder --games 0")
    assert result.status == 1
    for part in ("FAILED: rich", "t.wonder:4", "Expected 9, but it is 8", "5 coins for Tavern"):
        assert part in result.out
    assert result.out.endswith("1 of 2 tests failed.\n")
    assert [t["ok"] for t in run("test t.wonder --games 0 --json").value["tests"]] == [False, True]
    assert run("test t.wonder --only poor").status == 0
    assert "Did you mean 'poor'" in run("test t.wonder --only pooor").err


def test_each_pack_is_tested_with_only_what_it_uses(run, write):
    def expecting(points):
        return f'test "t"\n  given me.city = "Altar"\n  then me.score(civilian) is {points}\n'

    write("plain.wonder", expecting(2))
    write("a.wonder", 'pack "A"\n  uses: base\nchange card "Altar"\n  points 9\n' + expecting(9))
    write("b.wonder", 'pack "B"\n  uses: A\n' + expecting(9))
    assert run("test plain.wonder b.wonder a.wonder --games 0")[:2] == (0, "3 tests passed.\n")
    write("both/a.wonder", Path("a.wonder").read_text())
    write("both/c.wonder", 'pack "C"\n  uses: base\n' + expecting(2))
    assert run("test both --games 0")[:2] == (0, "2 tests passed.\n")


def test_random_games_run_at_each_count_and_report_a_broken_invariant(run, write):
    write("bid.wonder", BIDDING)
    result = run("test bid.wonder --games 2 --json")
    assert (result.status, len(result.value["games"])) == (0, 6)
    rule = 'invariant "modest"\n  error "Somebody has won." if any(p.won > 0 for p in players)\n'
    write("bid.wonder", BIDDING + rule)
    result = run("test bid.wonder --games 2")
    assert result.status == 1
    assert result.out.count("Somebody has won.") == 1
    assert "--players 2 --seed 0" in result.out
    assert "6 of 6 random games" in result.out


@pytest.mark.parametrize(
    ("method", "broken", "code"),
    [
        ("copy", lambda self: self, "copy"),
        ("guess", lambda self, seat, seed: type(self)(self.program, self.players, 99), "secrets"),
        ("history", lambda self: [], "record"),
    ],
)
def test_random_games_would_catch_a_faulty_engine(run, write, monkeypatch, method, broken, code):
    write("bid.wonder", BIDDING)
    monkeypatch.setattr(f"wondersmith.dsl.engine.game.Game.{method}", broken)
    games = run("test bid.wonder --games 10 --json").value["games"]
    assert {f["code"] for game in games for f in game.get("failures", [])} == {code}


def test_an_export_fits_the_schema_and_plays_the_same_game(run):
    assert run("export harbour.wonder --output out/harbour.json").status == 0
    schema = run("schema harbour.wonder --json").value
    document = json.loads(Path("out/harbour.json").read_text())
    jsonschema.Draft202012Validator(schema).validate(document)
    assert len(document["pieces"]) == 6
    games = [run(f"play {p} --seed 4 --players 5").out for p in ("harbour.wonder", "out")]
    assert "Toll Gate" in games[0]
    assert games[0] == games[1]


def test_no_output_replaces_a_pack(run):
    run("export harbour.wonder --output harbour.json")
    before = {name: Path(name).read_bytes() for name in ("harbour.wonder", "harbour.json")}
    assert run("export harbour.json --output harbour.json").status == 1
    assert run("export harbour.json --output harbour.wonder").status == 2
    assert run("play base --record harbour.wonder").status == 1
    assert {name: Path(name).read_bytes() for name in before} == before
