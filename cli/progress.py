"""Telling the user how a batch goes: a bar on a terminal, and a line for each sketch in a log."""

from __future__ import annotations

import shutil
import sys
import time
from collections import Counter
from datetime import timedelta
from statistics import fmean

from .report import Entry

BAR_WIDTH = 24


def tell(line: str) -> None:
    """A file's name may hold line breaks or a terminal's escapes, which are not passed on."""
    print("".join(letter if letter.isprintable() else "?" for letter in line), file=sys.stderr, flush=True)


class Progress:
    def __init__(self, total: int) -> None:
        self.counts: Counter[str] = Counter()
        self._confidences: list[float] = []
        self._total = total
        self._began = time.monotonic()
        self._has_bar = sys.stderr.isatty() and total > 1
        self._bar = ""
        self._draw()

    def add(self, entry: Entry) -> None:
        self.counts[entry.status] += 1
        if entry.status == "ok" and entry.confidence is not None:
            self._confidences.append(entry.confidence)
        if entry.status == "failed":
            self.say(f"{entry.sketch}: {entry.error}")
        elif not self._has_bar:
            self.say(f"{entry.sketch} -> {entry.output}: {_described(entry)}")
        self._draw()

    def finish(self) -> None:
        """The summary. One sketch needs none, as its own line says it all."""
        left = self._total - self.counts.total()
        if self._total > 1 or left:
            counts = [f"{self.counts[status]} {status}" for status in ("ok", "failed", "skipped")]
            stopped = f"; stopped with {left} to go" if left else ""
            trust = f"; mean confidence {fmean(self._confidences):.2f}" if self._confidences else ""
            sketches = _counted(self._total, "sketch", "sketches")
            self.say(f"{sketches}: {', '.join(counts)}{stopped}{trust}; {self._spent():.1f} s")

    def _spent(self) -> float:
        return time.monotonic() - self._began

    def say(self, line: str) -> None:
        self._show_bar("")
        tell(line)

    def _draw(self) -> None:
        if not self._has_bar:
            return
        done = self.counts.total()
        text = f"[{'#' * (BAR_WIDTH * done // self._total):{BAR_WIDTH}}] {done}/{self._total}"
        if self.counts["failed"]:
            text += f", {self.counts['failed']} failed"
        if worked := done - self.counts["skipped"]:
            text += f", {timedelta(seconds=round(self._spent() / worked * (self._total - done)))} left"
        self._show_bar(text[: shutil.get_terminal_size().columns - 1])

    def _show_bar(self, text: str) -> None:
        if text != self._bar:
            print(f"\r{text:{len(self._bar)}}\r", end="", file=sys.stderr, flush=True)
            self._bar = text


def _described(entry: Entry) -> str:
    if entry.parts is None:
        return "exists, skipped"
    unexplained = f", {entry.unexplained:.0%} of the lines unexplained" if entry.unexplained else ""
    parts = _counted(entry.parts, "part", "parts")
    return f"{parts}{unexplained}, confidence {entry.confidence:.2f}, {entry.seconds:.2f} s"


def _counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"
