"""Where Tabletop Simulator finds an export's pictures, and the note that tells its user so."""

import re
import sys
from pathlib import Path, PurePath, PureWindowsPath
from urllib.parse import quote, unquote

import platformdirs

from wondersmith.dsl.errors import fault
from wondersmith.editor.printing.formats.job import slug

NOTE = "READ ME.txt"
_LOCAL = "file:///"


def saved_objects() -> Path:
    """The folder in which the game looks for saved objects, on this computer."""
    homes = {
        "win32": platformdirs.user_documents_path() / "My Games",
        "darwin": Path.home() / "Library",
    }
    home = homes.get(sys.platform, Path.home() / ".local" / "share")
    return home / "Tabletop Simulator" / "Saves" / "Saved Objects"


def base_address(given: str, title: str) -> str:
    """The address of the pictures' folder; by default, one among the saved objects."""
    given = given.strip()
    if re.match(r"(https?|file)://", given, re.IGNORECASE):
        return unquote(given) if _is_local(given) else given
    if not given:
        return _folder_address(saved_objects() / slug(title))
    folder = PureWindowsPath(given) if PureWindowsPath(given).drive else Path(given).expanduser()
    if not folder.is_absolute():
        message = f"'{given}' is neither a web address (https://...) nor a folder's full path."
        raise fault("base-url", message)
    return _folder_address(folder)


def advice(base: str) -> str:
    """The note's first step, in a line."""
    place = _folder_of(base) if _is_local(base) else base
    return f"Tabletop Simulator will look for the files in {place}. See '{NOTE}' among them."


def _folder_address(folder: PurePath) -> str:
    """As the game itself saves one: the path as it is, with no percent signs for spaces."""
    return _LOCAL + str(folder).lstrip("/")


def _is_local(base: str) -> bool:
    return base.startswith(_LOCAL)


def address(base: str, name: str) -> str:
    if not _is_local(base):
        return f"{base.rstrip('/')}/{quote(name)}"
    separator = "\\" if "\\" in base else "/"
    return base.rstrip(separator) + separator + name


def _folder_of(base: str) -> str:
    path = base.removeprefix(_LOCAL)
    return path if path[1:2] == ":" or path.startswith("\\") else f"/{path}"


def note(title: str, saved_object: str, base: str) -> str:
    """For whoever sets the game up, and so in English, like the game's own menus."""
    if _is_local(base):
        pictures = "Put all of these files directly in this folder, if they are not there:\n\n"
        pictures += f"       {_folder_of(base)}"
    else:
        pictures = "Upload every .png and .pdf file here, so that each is at:\n\n"
        pictures += f"       {address(base, 'ITS-NAME')}"
    steps = [pictures]
    if not (_is_local(base) and Path(_folder_of(base)).is_relative_to(saved_objects())):
        steps.append(
            f"Copy {saved_object} into the game's folder for saved objects:\n\n"
            "       Windows  Documents\\My Games\\Tabletop Simulator\\Saves\\Saved Objects\n"
            "       macOS    ~/Library/Tabletop Simulator/Saves/Saved Objects\n"
            "       Linux    ~/.local/share/Tabletop Simulator/Saves/Saved Objects"
        )
    steps.append(
        "Start a game, open Objects > Saved Objects, and choose "
        f"{saved_object.removesuffix('.json')}."
    )
    if _is_local(base):
        steps.append(
            "Other players cannot see pictures that are only on your computer. To play online,\n"
            "   take one token out of each bag, open Modding > Cloud Manager, click\n"
            "   Upload All Loaded Files, and save the game."
        )
    numbered = "".join(f"{number}. {step}\n\n" for number, step in enumerate(steps, 1))
    elsewhere = (
        f"To keep the files in another folder, or on another computer, open {saved_object} in a\n"
        "text editor and replace the folder in each address; or export them again with that folder."
    )
    return (
        f"{title} in Tabletop Simulator\n\n{numbered}{elsewhere * _is_local(base)}".strip() + "\n"
    )
