"""Peak memory and CPU time of `wondersmith print --booklet`, in each format, for 1,500 cards.

Arguments: formats, another number of cards, and `pictures` to give each card its own picture.
"""

import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

CARDS = next((int(each) for each in sys.argv[1:] if each.isdecimal()), 1500)
FORMATS = ("pdf", "html", "svg", "png", "tts")
PLACES = ("Temple", "Market", "Tower", "Library", "Harbour", "Quarry", "Palace")
EFFECTS = {
    "blue": "points {n}",
    "yellow": "coins {n} per brown in me + neighbours",
    "red": "shields {n}",
    "purple": "points {n} per stage in left",
    "green": "science gear",
}


def write_pack(folder: Path, pictures: bool) -> None:
    blocks = ['pack "Many"\n  uses: base\n']
    colours = itertools.cycle(EFFECTS.items())
    noise = Image.merge("RGB", [Image.effect_noise((700, 525), 30) for _ in range(3)])
    for index, (colour, effect) in zip(range(CARDS), colours, strict=False):
        blocks.append(
            f'card "{PLACES[index % 7]} {index}"\n  age: {index % 3 + 1}\n  colour: {colour}\n'
            f"  players: 3\n  cost: {index % 4 + 1} stone + glass\n"
            f"  {effect.format(n=index % 9 + 1)}\n"
        )
        if pictures:
            noise.resize((1400, 1050 - index % 500)).rotate(index // 500).save(
                folder / f"{index}.jpg"
            )
            blocks[-1] += f'  picture: "{index}.jpg"\n'
    (folder / "pack.wonder").write_text("\n".join(blocks))


def measure(pack: Path, format: str, output: Path) -> None:
    command = [Path(sys.executable).with_name("wondersmith"), "print", pack, "--booklet"]
    child = subprocess.Popen(
        [*command, "--format", format, "--output", output],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, f"printing as {format} failed"
    seconds, size = usage.ru_utime + usage.ru_stime, output.stat().st_size / 1e6
    peak = usage.ru_maxrss * 1024 / 1e6
    print(
        f"{format:5} {peak:4.0f} MB of memory {seconds:4.0f} CPU-s {size:4.0f} MB written",
        flush=True,
    )
    output.unlink()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        pack = Path(scratch, "many")
        pack.mkdir()
        write_pack(pack, "pictures" in sys.argv)
        for format in [each for each in FORMATS if each in sys.argv] or FORMATS:
            suffix = format if format in ("pdf", "html") else "zip"
            measure(pack, format, Path(scratch, f"out.{suffix}"))
