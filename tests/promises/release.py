"""The release as `make promises` lays it out, and what counts as agreeing with it."""

import re
from pathlib import Path

INSTALLED = Path(__file__).resolve().parents[2] / ".venv" / "release"
CHECKOUT = INSTALLED / "checkout"


def page(name):
    return (CHECKOUT / name).read_text("utf-8")


def blocks(name, language):
    """The code blocks of a page of its manual."""
    found = re.findall(r"^```(\w*)\n(.*?)^```", page(name), re.MULTILINE | re.DOTALL)
    return [code for kind, code in found if kind == language]


def differences(now, then, path=""):
    """Where JSON has lost or changed a value. A later release may add keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        pairs = [(now.get(key, "missing"), then[key], f"{path}.{key}") for key in then]
    elif isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        pairs = [(*pair, f"{path}[{at}]") for at, pair in enumerate(zip(now, then, strict=True))]
    else:
        return [] if now == then else [f"{path}: {then!r} is now {now!r}"]
    return [each for pair in pairs for each in differences(*pair)]


def shape(value, path=""):
    """Every path in some JSON, each with the type of its value unless that is null."""
    sort = "number" if type(value) in (int, float) else type(value).__name__
    found = {path} if value is None else {path, f"{path}: {sort}"}
    if isinstance(value, dict):
        return found.union(*(shape(each, f"{path}.{key}") for key, each in value.items()))
    if isinstance(value, list):
        return found.union(*(shape(each, f"{path}[]") for each in value))
    return found
