"""Starts the window for a benchmark, with empty caches and none of the user's settings."""
from __future__ import annotations

import contextlib
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from process_memory import with_empty_caches


class Window(NamedTuple):
    pid: int
    log: IO[str]  # All that it prints.


@contextlib.contextmanager
def open_window(programs: Path, arguments: list[str], debug: str = "",
                longest_seconds: float = 300) -> Iterator[Window]:
    """It is ended if it takes too long, so that reading ends too."""
    with tempfile.TemporaryDirectory() as folder:
        homes = {f"XDG_{kind}_HOME": folder for kind in ("CONFIG", "DATA", "STATE")}
        environment = {**with_empty_caches(folder), **homes, "GSETTINGS_BACKEND": "memory",
                       "G_MESSAGES_DEBUG": debug}
        with subprocess.Popen([programs / "faultline", *arguments], env=environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            timer = threading.Timer(longest_seconds, process.kill)
            timer.start()
            try:
                assert process.stdout is not None
                yield Window(process.pid, process.stdout)
            finally:
                timer.cancel()
                process.kill()
