import json
import os
import re
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from playtest.orchard import files, last, on_base, orchard

from wondersmith import WondersmithError, load
from wondersmith.dsl.stored import read_records
from wondersmith.editor.bots import training
from wondersmith.editor.playtest.balance import Options, balance, study, words
from wondersmith.editor.playtest.balance.page import to_html
from wondersmith.editor.playtest.balance.report import Peer
from wondersmith.editor.playtest.estimates import Estimate

TREES = """
    tree "Oak"
      points 12  # Generous.
    tree "Elm"
      points 4
    tree "Stump"
      points 0 - 3
    """


@pytest.fixture(autouse=True)
def few_whole_games(monkeypatch):
    monkeypatch.setattr(study, "_WATCHED", 30)
    monkeypatch.setattr(study, "_COMPARED_ALONE", 60)
    monkeypatch.setattr(study, "_COMPARED", 30)


def findings(program, **options):
    report = last(balance(program, Options(**options)))
    assert report.finished and not report.failed
    return {finding.name: finding for finding in report.findings}


def test_worths_are_those_that_the_rules_give():
    found = findings(orchard(TREES))
    # A second copy in the same hand can be sold in its place, which never hurts.
    assert {name: round(each.worth.value) for name, each in found.items()} == {
        "Oak": 11,
        "Elm": 3,
        "Stump": -4,
    }
    assert [each.verdict for each in found.values()] == ["too strong", "fair", "too weak"]
    assert found["Oak"].peers_are == "other trees"
    assert (found["Oak"].usage.affordable, found["Oak"].usage.built) == (1, 1)
    assert (found["Stump"].usage.built, found["Stump"].usage.discarded) == (0, 1)


def test_the_planted_cards_of_the_base_game():
    program = on_base("""
        card "Idol"
          age: 1
          colour: blue
          points 9
        card "Mint"
          age: 1
          colour: yellow
          on age_end
            coins 12
        card "Folly"
          age: 2
          colour: blue
          cost: 2 stone + 2 coins
        """)
    found = findings(program, precision=1.8)
    assert [each.verdict for each in found.values()] == ["too strong", "too strong", "too weak"]
    peers = {peer.name for peer in found["Idol"].peers}
    assert peers == {"Altar", "Baths", "Theater"}
    assert found["Idol"].peers_are == "official blue cards of age 1"


def test_an_official_name_adds_nothing_to_a_boards_worth(monkeypatch):
    monkeypatch.setenv("WONDERSMITH_LESSONS", "off")
    text = """
        remove wonder "Rhodos"
        wonder "{}"
          side: B
          produce ore
          stage
            cost: 3 stone
            shields 1
            points 3
        """
    known, unknown = (
        findings(on_base(text.format(name)), precision=3, only=[f"{name} B"])[f"{name} B"]
        for name in ("Rhodos", "Lindos")
    )
    assert known.trials >= 100 and known.worth == unknown.worth


def test_four_more_points_are_worth_four_more_on_the_same_seeds():
    card = 'card "Arch"\n  age: 3\n  colour: blue\n  cost: 2 clay + cloth\n  points {}'
    five, nine = (findings(on_base(card.format(n)), precision=1)["Arch"] for n in (5, 9))
    assert 3 <= nine.worth.value - five.worth.value <= 5
    assert five.verdict == "fair"


def test_what_cannot_be_measured_is_said():
    found = findings(
        orchard("""
            tree "Wish"
              text: "Swap two trees."
            tree "Sequoia"
              cost: 9
              points 3
            tree "Palm"
              provisional: "A guess."
              points 3
              on harvest
                say "Dates."
              on frost
                say "Alas."
            """)
    )
    wish, sequoia, palm = found.values()
    assert (wish.simulated, wish.worth, wish.verdict) == (False, None, "undecided")
    assert (sequoia.worth, sequoia.usage.affordable) == (None, 0)
    assert "affordable in none of" in sequoia.remarks[0]
    assert (palm.idle_triggers, palm.provisional) == (("on frost",), "A guess.")


def test_a_board_gets_its_lead_and_win_rate():
    (farm,) = findings(orchard('farm "Delta"\n  points 20')).values()
    assert farm.worth.low < 20 < farm.worth.high
    assert (farm.verdict, farm.win_rate.value) == ("too strong", 1)
    assert 0.85 < farm.win_rate.low < 1


def test_a_piece_that_must_be_played_is_set_against_no_effect():
    program = orchard('tree "Blight"\n  points 0 - 5\nchange action sell\n  needs no')
    assert round(findings(program)["Blight"].worth.value) == -5


def test_each_stage_of_a_wonder_gets_a_worth():
    stages = "".join(f"  stage\n    cost: 1 coin\n    points {n}\n" for n in (2, 12))
    (wonder,) = findings(on_base(f'wonder "Cairn"\n  side: A\n{stages}'), precision=2).values()
    assert [round(part.worth.value) for part in wonder.parts] == [2, 12]


def test_a_piece_is_placed_among_its_peers_and_an_open_verdict_is_named():
    program = orchard("""
        var luck(p: player) = 0
        amend row_points(p, fruit) += p.luck
        tree "Edge"
          points 5
          on harvest if turn is 3
            me.luck += at_random([0 - 2, 2])
        """)
    (edge,) = findings(program, precision=0.6).values()
    # The best tree is worth 3, so the fair range ends at 4: just what this one is worth.
    assert (edge.verdict, words.verdict(edge)) == ("undecided", "on the edge of too strong")
    assert edge.worth.radius <= 0.3 and edge.standing.endswith("the strongest of its peers")
    assert "a little weaker" in " ".join(words.notes(edge))


@pytest.mark.parametrize(
    ("value", "standing"),
    [
        (-1, "below Ash, the weakest of its peers"),
        (0.7, "level with Ash, the weakest of its peers"),
        (2, "between Ash and Yew"),
        (3.3, "level with Yew, the strongest of its peers"),
        (4, "above Yew, the strongest of its peers"),
    ],
)
def test_a_piece_is_past_its_peers_only_if_its_interval_is(value, standing):
    (elm,) = findings(orchard('tree "Elm"\n  points 4')).values()
    peers = (Peer("Ash", Estimate(1, 1, 1)), Peer("Yew", Estimate(3, 3, 3)))
    worth = Estimate(value, value - 0.5, value + 0.5)
    assert replace(elm, worth=worth, peers=peers).standing == standing


PAIR = """
    tree "Fig"
      points 3
      amend worth(me, this) += 20 if holds(me.grove, "{}")
    tree "Wasp"
      points 3
    """


def test_a_planted_pair_is_named_with_a_game_that_shows_it(run):
    names = " ".join(files(PAIR.format("Wasp")))
    status, found, _ = run(f"balance {names} --combinations --json")
    (pair,) = found["combinations"]
    assert status == 0 and sorted(pair["pieces"]) == ["Fig", "Wasp"]
    assert 15 < pair["low"] <= pair["high"] < 25 and 0 < pair["arises"]["rate"] < 0.5
    _, out, _ = run(f"balance {names} --combinations")
    assert "together are worth +" in out and "only together with Wasp" in out
    (replayed,) = read_records(next(Path().glob("combination-*")))
    assert {"Fig", "Wasp"} <= {tree.title for tree in replayed.game.ask("grove", pair["seat"])}


def test_a_pair_with_a_board_is_named_and_harmless_pieces_make_none():
    with_farm = PAIR.replace('holds(me.grove, "{}")', 'me.farm is "North"')
    (pair,) = last(balance(orchard(with_farm), Options(combinations=True))).combinations
    assert pair.pieces == ("Fig", "North") and 17 < pair.worth.value < 23
    assert last(balance(orchard(TREES), Options(combinations=True))).combinations == ()


def test_a_house_rule_gets_before_and_after():
    report = last(balance(orchard("amend sale_price = 10\namend game_over = yes if turn > 2")))
    (comparison,) = report.comparisons
    rows = {row.name: (row.before.value, row.after.value) for row in comparison.rows}
    assert rows["Sales"] == (0, 20) and rows["Fruit"][1] == 0 and 9 <= rows["Fruit"][0] <= 12
    assert (comparison.turns.before.value, comparison.turns.after.value) == (3, 2)
    assert {board.name for board in comparison.boards} == {"North", "South", "East", "West"}
    assert "amend sale_price = 10" in to_html(report)


def test_a_suggestion_goes_on_from_the_end_of_the_fair_range_to_the_peers():
    # The peers are worth 2, 3, 3, 3 and 8. Oak's points count half, so a first guess is worth 7.
    others = "".join(f'tree "Elm {n}"\n  points 9\n' for n in range(3))
    program = orchard(f'{others}tree "Oak"\n  points 24\n  amend worth(me, this) /= 2')
    offer = findings(program, suggest=True, only=["Oak"])["Oak"].suggestion
    assert round(offer.worth.value) in (3, 4)


def test_a_suggestion_is_fair_when_it_is_applied():
    program = orchard(TREES)
    found = findings(program, suggest=True, only=["oak"])
    offer, file = found["Oak"].suggestion, Path("extra.wonder")
    assert list(found) == ["Oak"] and offer.new in (3, 4) and offer.verdict == "fair"
    file.write_text(offer.apply(file.read_text()))
    assert f"points {offer.new}  # Generous." in file.read_text()
    edited = load("orchard.wonder", file)
    assert found["Oak"].is_outdated(edited) and not found["Oak"].is_outdated(program)
    assert findings(edited, only=["Oak"])["Oak"].verdict == "fair"
    with pytest.raises(WondersmithError, match="has changed since"):
        offer.apply(file.read_text())


def test_two_versions_are_compared_piece_by_piece(run):
    files(TREES, "old")
    names = " ".join(files(TREES.replace("12", "5").replace("Stump", "Log")))
    status, found, _ = run(f"balance {names} --against old.wonder --workers 1 --json")
    pieces = {piece["name"]: piece for piece in found["pieces"]}
    statuses = {name: piece["before"]["status"] for name, piece in pieces.items()}
    assert status == 0
    assert statuses == {"Oak": "changed", "Elm": "unchanged", "Log": "added", "Stump": "removed"}
    oak = pieces["Oak"]["before"]
    assert oak["edits"] == ["points 12 -> points 5"]
    assert (round(oak["worth"]), round(oak["change"]["worth"])) == (11, -7)
    assert pieces["Stump"]["worth"] is None and round(pieces["Stump"]["before"]["worth"]) == -4


def test_every_player_count_a_table_and_a_page_that_stands_alone(run):
    names = " ".join(files('tree "<b>Oak</b>"\n  points 12'))
    status, out, _ = run(f"balance {names} --every-count --workers 1 --report out/report.html")
    page = Path("out/report.html").read_text()
    assert status == 0 and re.findall(r"With (\d) players", out) == ["2", "3", "4"]
    assert len(re.findall(r"<b>Oak</b> +too strong +\+11\.\d", out)) == 3
    assert "&lt;b&gt;Oak" in page and "<b>" not in page and "<svg" in page
    assert all(part in page for part in ("Method", "Limits", "Bot: strong"))
    assert not re.search(r"https?:|<script|src=", page)


def test_the_default_table_is_the_smallest_that_deals_the_pieces():
    program = on_base('card "Pier"\n  age: 3\n  colour: blue\n  players: 5\n  points 5')
    assert next(balance(program)).players == (5,)


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        ("--only Oka", 1, "Did you mean 'Oak'"),
        ("--players 7", 1, "not 7"),
        ("--players 2 --every-count", 2, "not both"),
        ("--precision 0", 2, "--precision"),
        ("--precision nan", 2, "precision"),
        ("--against missing.wonder", 1, "no such pack"),
        ("--report extra.wonder", 1, "left alone"),
    ],
)
def test_bad_requests_are_refused(run, flags, status, said):
    found = run(f"balance {' '.join(files(TREES))} --workers 1 {flags}")
    assert found[0] == status and said in found[2]


def test_a_game_that_fails_is_reported_and_the_other_pieces_are_judged(run):
    faulty = (
        'tree "Rotten"\n  on harvest if 1 / (turn - turn) > 0\n    frost\ntree "Oak"\n  points 12'
    )
    status, found, err = run(f"balance {' '.join(files(faulty))} --workers 1 --json")
    assert status == 1 and found["failed"] and "divides by zero" in err
    assert found["pieces"][1]["verdict"] == "too strong"
    assert "divides by zero" in run(f"replay {next(Path().glob('failed-game-*'))}")[2]


def test_intervals_narrow_and_an_earlier_report_stays_as_it_was():
    program = orchard('farm "Delta"\n  points 1')
    reports = list(balance(program, Options(precision=0.1)))
    radii = [r.findings[0].worth.radius for r in reports if r.findings[0].trials >= 10]
    assert radii[0] > 0.2 and radii[-1] <= 0.1
    assert [report.finished for report in reports].index(True) == len(reports) - 1
    assert not reports[-1].is_outdated(program)
    assert reports[-1].is_outdated(orchard('farm "Delta"\n  points 2'))


@pytest.mark.skipif(os.name != "posix", reason="Sends a signal to a process group.")
def test_ctrl_c_keeps_the_results_so_far():
    names = files('tree "Oak"\n  points 12\nfarm "Delta"\n  points 1')
    training.learn(load(*names))
    start = "import sys; from wondersmith.editor.cli import main; sys.exit(main())"
    flags = [
        "--precision",
        "0.05",
        "--engine",
        "python",
        "--workers",
        "2",
        "--json",
        "--report",
        "partial.html",
    ]
    with subprocess.Popen(
        [
            sys.executable,
            "-c",
            "import signal; signal.signal(2, signal.default_int_handler); "
            "from wondersmith.editor.cli import balancing; balancing._LOG = 0; " + start,
            "balance",
            *names,
            *flags,
        ],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        # The tree is soon settled. The farms would take minutes.
        for activity in ("Playing paired games", "Playing the boards"):
            assert any(line.startswith(activity) for line in process.stderr)
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=60)
    found = json.loads(out)
    assert (process.returncode, found["finished"]) == (130, False) and "Traceback" not in err
    assert found["pieces"][0]["verdict"] == "too strong"
    assert "stopped early" in Path("partial.html").read_text()
