"""Time the language server on a long file: python editor.py FILE [EDITS].

Each edit changes a sign in a chain line or puts it back. It is timed until its diagnostics come.
"""

import json
import random
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

from timing import compare, measure, python

_CHAIN_LINE = re.compile(r"\s*&\s*=.* \+ ")


class Editor:
    def __init__(self, path):
        command = [sys.executable, "-m", "derivations", "server"]
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.document = {"uri": path.resolve().as_uri(), "version": 0}
        self.send(
            "initialize", {"capabilities": {"workspace": {"inlayHint": {"refreshSupport": True}}}}, id=0
        )
        opened = self.document | {"languageId": "", "text": path.read_text()}
        self.send("textDocument/didOpen", {"textDocument": opened})
        self.wait_for_the_whole_check()

    def write(self, message):
        content = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(content), content))
        self.server.stdin.flush()

    def send(self, method, params, **more):
        self.write({"method": method, "params": params, **more})

    def wait_for(self, condition):
        while True:
            headers = b"".join(iter(self.server.stdout.readline, b"\r\n"))
            message = json.loads(self.server.stdout.read(int(re.search(rb"Length: (\d+)", headers)[1])))
            if "method" in message and "id" in message:
                self.write({"id": message["id"], "result": None})
            if condition(message):
                return

    def wait_for_the_whole_check(self):
        self.wait_for(lambda message: message.get("method") == "workspace/inlayHint/refresh")

    def edit(self, text):
        start = time.perf_counter()
        self.document["version"] += 1
        self.send(
            "textDocument/didChange", {"textDocument": self.document, "contentChanges": [{"text": text}]}
        )
        self.wait_for(
            lambda message: (message.get("params") or {}).get("version") == self.document["version"]
        )
        return time.perf_counter() - start

    def megabytes(self):
        """Of the server and its workers."""
        pid = str(self.server.pid)
        sizes = subprocess.check_output(["ps", "-o", "rss=", "-p", pid, "--ppid", pid]).split()
        return sum(map(int, sizes)) // 1024


def main(path, edits):
    cold = python("-m", "derivations", "check", "--no-cache", "--jobs", 1, path).seconds
    editor, lines, rng = Editor(path), path.read_text().split("\n"), random.Random(1)
    places = [place for place, line in enumerate(lines) if _CHAIN_LINE.match(line)]
    first, whole, sizes = [], [], []
    for number in range(edits // 2):
        place = rng.choice(places)
        for line in (lines[place].replace(" + ", f" - {number + 1}", 1), lines[place]):
            start = time.perf_counter()
            first.append(editor.edit("\n".join([*lines[:place], line, *lines[place + 1 :]])))
            if number % max(edits // 20, 1) == 0:
                editor.wait_for_the_whole_check()
                whole.append(time.perf_counter() - start)
                sizes.append(editor.megabytes())
    editor.server.terminate()
    compare("an edit, until its diagnostics", statistics.median(first), "a cold check", cold, 25)
    measure("an edit, until the whole page is checked", statistics.median(whole), f"MB: {sizes[1::2]}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 20)
