"""Times the real explorer through a pseudo-terminal, for docs/speed.md. Linux only.

    python benchmarks/explorer.py [MINUTES]

With minutes, it only scrolls for that long and reports memory.
"""

import codecs
import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path
from statistics import quantiles

from inputs import write_aldrin, write_ntriples, write_table

CONTROL = re.compile(r"\x1b\[[0-9;?<>=$ ]*[a-zA-Z]")


class Terminal:
    def __init__(self, folder: Path, *arguments: object) -> None:
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 42, 150, 0, 0))
        environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor", "NLGTUI_DATA": str(folder)}
        self._seen, self._since = "", time.perf_counter()
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        command = [sys.executable, "-m", "nlgtui", "explore", *map(str, arguments)]
        self.process = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, env=environment)

    def _read(self, timeout: float) -> None:
        if select.select([self._master], [], [], timeout)[0]:
            self._seen += self._decode(os.read(self._master, 1 << 16))

    def idle(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self._read(left)

    def send(self, keys: str) -> None:
        self._seen, self._since = "", time.perf_counter()
        os.write(self._master, keys.encode())

    def until(self, pattern: str) -> float:
        """Seconds from the last key, or the launch, until this is drawn."""
        while not re.search(pattern, CONTROL.sub("", self._seen)):
            if time.perf_counter() - self._since > 60:
                self.process.kill()
                raise SystemExit(f"never saw {pattern}")
            self._read(0.01)
        return time.perf_counter() - self._since

    def memory(self, field: str = "VmRSS") -> str:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return f"{int(re.findall(rf'{field}:[^0-9]*([0-9]+)', status)[0]) * 1024 / 1e6:.0f} MB"

    def quit(self) -> float:
        self.send("q")
        while self.process.poll() is None:
            self._read(0.005)
        return time.perf_counter() - self._since


def latencies(terminal: Terminal, first: int) -> str:
    times = []
    for rank in range(first + 1, first + 201):
        terminal.send("j")
        times.append(terminal.until(rf"▶ *{rank:,} "))
        terminal.idle(0.04)
    cuts = quantiles(times, n=20)
    return f"median {cuts[9] * 1000:.0f} ms, 95th percentile {cuts[18] * 1000:.0f} ms"


def timings(folder: Path, graph: Path) -> None:
    terminal = Terminal(folder, graph)
    print(f"plans on screen: {terminal.until('Buzz Aldrin >'):.2f} s")
    print(f"first text: {terminal.until('Aldrin,? (was|is|served)'):.2f} s")
    terminal.send(":")
    terminal.idle(0.5)
    terminal.send("100000\r")
    print(f"rank 100,000: {terminal.until('▶ *100,000 '):.2f} s")
    print(f"a key, while texts are being made: {latencies(terminal, 100_000)}")
    terminal.send("G")
    terminal.until("writing")
    print(f"quitting in mid-generation: {terminal.quit():.2f} s")

    terminal = Terminal(folder, write_ntriples(folder / "a.nt", 10**6), "--around", "e77")
    print(f"one entity of 1,000,000 triples: {terminal.until('▶ *1 '):.1f} s")
    terminal.until("ready")
    print(f"    peak memory with its texts: {terminal.memory('VmHWM')}")
    terminal.quit()

    terminal = Terminal(folder, write_table(folder / "a.csv", 100_000))
    print(f"first of 100,000 rows: {terminal.until('▶ *1 '):.1f} s; all read: {terminal.until('1/100,000'):.1f} s")
    terminal.send("/")
    terminal.until("100,000 of 100,000")
    terminal.send("z")
    print(f"    a search key among them: {terminal.until(r'Sources: [0-9,]{1,6} of') * 1000:.0f} ms")
    terminal.process.kill()


def scroll(folder: Path, graph: Path, minutes: int) -> None:
    terminal = Terminal(folder, graph)
    for minute in range(1, minutes + 1):
        for step in range(400):
            terminal.send("\x1b[6~" if step % 2 else "j")
            terminal.idle(0.15)
        print(f"minute {minute}: {terminal.memory()}", flush=True)
    terminal.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        aldrin = write_aldrin(Path(temporary) / "aldrin.txt")
        if sys.argv[1:]:
            scroll(Path(temporary), aldrin, int(sys.argv[1]))
        else:
            timings(Path(temporary), aldrin)
