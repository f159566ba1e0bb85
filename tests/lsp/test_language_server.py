"""Each feature, in a pack of several files whose paths and texts have accents."""

from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

HEADER = """pack "Łódź"
  uses: base

# Coins from the <b>harbour</b> dues.
effect opłata(n: amount)
  says "collect {n} coin(s) in dues"
  coins n
"""
CARDS = """card "🏛 Świątynia"
  age: 1
  colour: blue
  cost: 1 stone
  opłata 2

card "Portão"  # a gate
  age: 2
  colour: yellow
  free_with: "🏛 Świątynia", "Baths"
  points 3

wonder "Málaga"
  side: A
  stage
    cost: 2 wood
    points 3
"""


@pytest.fixture
def pack(tmp_path):
    folder = tmp_path / "meu pacote ç"
    (folder / "cartões").mkdir(parents=True)
    (folder / "pack.wonder").write_text(HEADER, "utf-8")
    (folder / "cartões" / "żółte.wonder").write_text(CARDS, "utf-8")
    return folder


@pytest.fixture
def cards(editor, pack):
    editor.open(pack / "cartões" / "żółte.wonder")
    return pack / "cartões" / "żółte.wonder"


def test_errors_come_and_go_as_one_types(editor, cards):
    assert editor.problems(cards, 0) == []
    assert "deck-size" in [each.code for each in editor.published[cards]]
    for typed in ("B", "Ba", "Bat", "Batsh"):
        editor.type(cards, CARDS.replace("Baths", typed))
    editor.ask(types.TEXT_DOCUMENT_HOVER, types.HoverParams(*editor.at(cards, "|card")))
    ((text, _),) = editor.problems(cards, 1)
    assert text.startswith('"B') and text.endswith('"')
    editor.type(cards, CARDS)
    assert editor.problems(cards, 0) == []


def test_unsaved_text_shows_its_errors_in_a_file_that_is_closed(editor, pack):
    cards = pack / "cartões" / "żółte.wonder"
    editor.open(pack / "pack.wonder", HEADER.replace("opłata", "opłaty_"))
    ((text, message),) = editor.problems(cards, 1)
    assert (text, "Did you mean 'opłaty_'?" in message) == ("opłata 2", True)
    editor.close(pack / "pack.wonder")
    assert editor.problems(cards, 0) == []


def test_a_change_on_disk_is_heard_of(editor, pack, cards):
    editor.problems(cards, 0)
    (pack / "pack.wonder").write_text(HEADER.replace("base", "bose"), "utf-8")
    change = types.FileEvent((pack / "pack.wonder").as_uri(), types.FileChangeType.Changed)
    params = types.DidChangeWatchedFilesParams([change])
    editor.tell(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, params)
    assert editor.problems(pack / "pack.wonder", 1) == [
        ("bose", "There is no pack 'bose'. Did you mean 'base'?")
    ]


def test_a_new_file_finds_the_pack_beside_its_own(editor, pack):
    new = pack.parent / "mais" / "novo.wonder"
    editor.open(new, 'pack "Mais"\n  uses: "Meu Pacote ç"\nchange card "Portão"\n  opłata 1 ore\n')
    assert [text for text, _ in editor.problems(new, 1)] == ["ore"]


@pytest.mark.parametrize(
    ("typed", "offered", "result"),
    [
        ("  colour: bl|", "blue", "  colour: blue"),
        ("  op|", "opłata", "  opłata"),
        ('  free_with: "🏛 Świątynia", "Po|"', '"Portão"', '  free_with: "🏛 Świątynia", "Portão"'),
        ("won|", "wonder", "wonder"),
    ],
)
def test_completion(editor, cards, typed, offered, result):
    editor.problems(cards, 0)
    start = 'card "New"\n'
    editor.type(cards, f"{start}{typed.replace('|', '')}\n{CARDS}")
    params = types.CompletionParams(*editor.at(cards, f"{typed}\n"))
    items = {each.label: each for each in editor.ask(types.TEXT_DOCUMENT_COMPLETION, params)}
    assert editor.edited(cards, [items[offered].text_edit]) == f"{start}{result}\n{CARDS}"
    assert ("blue" in items) == (offered == "blue")


def test_nothing_is_completed_in_a_comment(editor, cards):
    params = types.CompletionParams(*editor.at(cards, "# a ga|te"))
    assert not editor.ask(types.TEXT_DOCUMENT_COMPLETION, params)


@pytest.mark.parametrize(
    ("at", "said"),
    [
        ("opł|ata", ["Collect 2 coins in dues.", "effect opłata(n: amount)", r"\<b\>harbour"]),
        ('with: "🏛 Ś|w', ['card "🏛 Świątynia"', "cost: stone", "Collect 2 coins in dues."]),
        ('"Má|laga"', ['wonder "Málaga A"', "Stage 1: 3 points."]),
        ("co|lour", ["colour: colour"]),
    ],
)
def test_hover(editor, cards, at, said):
    hover = editor.ask(types.TEXT_DOCUMENT_HOVER, types.HoverParams(*editor.at(cards, at)))
    assert [each for each in said if each not in hover.contents.value] == []


def definition(editor, path, at):
    return editor.ask(types.TEXT_DOCUMENT_DEFINITION, types.DefinitionParams(*editor.at(path, at)))


def test_definitions_lead_to_other_files_and_on_through_the_built_in_packs(editor, cards):
    assert editor.found(definition(editor, cards, "opła|ta")) == [("pack.wonder", "opłata")]
    assert editor.found(definition(editor, cards, "  |  cost: 2")) == []
    baths = definition(editor, cards, '"Ba|ths"')
    assert editor.found(baths) == [("age-1.wonder", '"Baths"')]
    built_in = Path(to_fs_path(baths[0].uri))
    editor.open(built_in)
    assert [text for _, text in editor.found(definition(editor, built_in, "sto|ne"))] == ['"stone"']
    assert editor.problems(built_in, 0) == []


def test_references(editor, cards):
    def references(at, declarations):
        params = types.ReferenceParams(types.ReferenceContext(declarations), *editor.at(cards, at))
        return editor.found(editor.ask(types.TEXT_DOCUMENT_REFERENCES, params))

    assert sorted(references("op|łata", True)) == [
        ("pack.wonder", "opłata"),
        (cards.name, "opłata"),
    ]
    assert references('card "🏛| Ś', False) == [(cards.name, '"🏛 Świątynia"')]


def renamed(editor, path, at, name):
    edit = editor.ask(types.TEXT_DOCUMENT_RENAME, types.RenameParams(*editor.at(path, at), name))
    files = {Path(to_fs_path(uri)): edits for uri, edits in edit.changes.items()}
    return {file.name: editor.edited(file, edits) for file, edits in files.items()}


def test_rename(editor, cards):
    params = types.PrepareRenameParams(*editor.at(cards, 'with: "🏛 Ś|w'))
    assert editor.ask(types.TEXT_DOCUMENT_PREPARE_RENAME, params).placeholder == "🏛 Świątynia"
    assert renamed(editor, cards, 'with: "🏛 Ś|w', "Église") == {
        cards.name: CARDS.replace("🏛 Świątynia", "Église")
    }
    assert renamed(editor, cards, "op|łata", "pedágio") == {
        "pack.wonder": HEADER.replace("opłata", "pedágio"),
        cards.name: CARDS.replace("opłata", "pedágio"),
    }


@pytest.mark.parametrize(
    ("at", "name", "reason"),
    [
        ('"Ba|ths"', "Spa", "Only what your own pack defines"),
        ("op|łata", "2 fast", "would be an error"),
        ("op|łata", "points", "would mean something else"),
        ("# a| gate", "door", "no name here"),
    ],
)
def test_a_rename_that_would_do_harm_is_refused(editor, cards, at, name, reason):
    with pytest.raises(JsonRpcException, match=reason):
        renamed(editor, cards, at, name)


def test_the_outline_holds_while_a_line_is_broken(editor, cards):
    editor.type(cards, CARDS.replace("age: 2", "age: (("))
    params = types.DocumentSymbolParams(editor.document(cards))
    symbols = editor.ask(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, params)
    assert [(each.name, each.detail, [c.name for c in each.children]) for each in symbols] == [
        ("🏛 Świątynia", "card", []),
        ("Portão", "card", []),
        ("Málaga", "wonder", ["stage"]),
    ]
    assert editor.text_of(cards, symbols[0].range) == CARDS.split("\n\n")[0]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_formatting(editor, cards, ending):
    def edits(text):
        editor.type(cards, text.replace("\n", ending))
        options = types.FormattingOptions(tab_size=8, insert_spaces=False)
        params = types.DocumentFormattingParams(editor.document(cards), options)
        return editor.ask(types.TEXT_DOCUMENT_FORMATTING, params)

    untidy = CARDS.replace("\n  ", "\n\t").replace("colour: blue", "Color:Blue")
    assert editor.edited(cards, edits(untidy)) == CARDS.replace("\n", ending)
    assert not edits(CARDS)
    assert not edits(untidy + "card ((")


def test_highlighting(editor, cards):
    params = types.SemanticTokensParams(editor.document(cards))
    data = editor.ask(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, params).data
    legend = editor.capabilities.semantic_tokens_provider.legend.token_types
    shown, line, start = {}, 0, 0
    for down, along, length, sort, _ in zip(*[iter(data)] * 5, strict=True):
        line, start = line + down, along + (0 if down else start)
        span = types.Range(types.Position(line, start), types.Position(line, start + length))
        shown[editor.text_of(cards, span)] = legend[sort]
    assert shown.items() >= {
        ("card", "type"),
        ('"🏛 Świątynia"', "string"),
        ('"Baths"', "string"),
        ("age", "property"),
        ("2", "number"),
        ("stone", "enumMember"),
        ("opłata", "function"),
        ("# a gate", "comment"),
    }
