"""`wondersmith host` on a loopback port of its own, and guests without a browser."""

import json
import re
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

from websockets.sync.client import connect

COMMAND = [Path(sys.executable).with_name("wondersmith"), "host"]
EXAMPLE = Path(__file__).parents[2] / "cards/examples/lighthouse-keepers"
# CI runs other tests on the same cores.
PATIENCE = 60
_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))
_MOVE = re.compile(r'data-move="(\d+)" data-seat="(\d+)" data-decision="(\d+)"')


class Host:
    def __init__(self, *arguments):
        self._arguments = [*map(str, arguments), "--json"]
        self.start("--port", "0")

    def start(self, *more):
        """Again, it carries on its game, on the port that it had."""
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            [*COMMAND, *self._arguments, *more], stdout=pipe, stderr=pipe, text=True
        )
        line = self.process.stdout.readline()
        assert line, self.process.communicate()[1]
        self.links = json.loads(line)["links"]
        self.own_link = self.process.stderr.readline().split()[-1]
        self.origin = self.own_link.partition("/t/")[0]

    def stop(self):
        """Without warning, as a power cut would. Returns the rest of what it said."""
        self.process.kill()
        with self.process:
            return self.process.stderr.read()


def request(url, body=None):
    """The status and the text of the answer."""
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    try:
        with _OPENER.open(url, data, timeout=PATIENCE) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        with error:
            return error.code, error.read().decode()


class Guest:
    """Keeps the page's parts as a browser would, and every message in `heard`."""

    def __init__(self, link, player=None, query=""):
        self.link, self.player = link, player
        address = f"{link.replace('http', 'ws', 1)}/live{query}"
        self.socket = connect(address, proxy=None, max_queue=None).__enter__()
        self.parts, self.heard = {}, []
        self.hear()

    def hear(self):
        self.heard.append(self.socket.recv(PATIENCE))
        self.facts = json.loads(self.heard[-1])
        self.parts |= self.facts["parts"]

    def until(self, holds):
        while not holds(self):
            self.hear()

    def reach(self, decision):
        self.until(lambda guest: guest.facts["decision"] >= decision)

    @property
    def over(self):
        return "The game is over" in self.parts["status"]

    def moves(self):
        found = _MOVE.findall(self.parts["turn"])
        return [{"move": int(m), "seat": int(s), "decision": int(d)} for m, s, d in found]

    def do(self, what, **values):
        return request(f"{self.link}/do", {"do": what, "player": self.player} | values)

    def close(self):
        self.socket.close()
