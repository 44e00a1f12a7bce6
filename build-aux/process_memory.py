"""What the benchmarks share: the memory of a process tree, and empty driver caches."""
from __future__ import annotations

import os
import subprocess
import tempfile
import threading
from collections import defaultdict
from pathlib import Path

CACHE_VARIABLES = ["POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME"]
SAMPLE_SECONDS = 0.1


def read_process_file(pid: int, name: str) -> str:
    """Empty if the process has ended meanwhile."""
    try:
        return Path("/proc", str(pid), name).read_text(errors="replace")
    except OSError:
        return ""


def list_tree(root: int) -> list[int]:
    """From each process's parent, since not every kernel lists a process's children."""
    children = defaultdict(list)
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        fields = read_process_file(pid, "stat").rpartition(")")[2].split()
        if fields:
            children[int(fields[1])].append(pid)
    tree = [root]
    for pid in tree:
        tree.extend(children[pid])
    return tree


def read_pss_kib(pid: int) -> int:
    text = read_process_file(pid, "smaps_rollup") or read_process_file(pid, "smaps")
    return sum(int(line.split()[1]) for line in text.splitlines() if line.startswith("Pss:"))


def read_tree_kib(root: int) -> int:
    return sum(map(read_pss_kib, list_tree(root)))


class PeakMeter:
    """Samples a process tree on a thread, for as long as its `with` block lasts."""

    def __init__(self, root: int) -> None:
        self.peak_kib = 0
        self._root = root
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._sample)

    def _sample(self) -> None:
        while not self._ended.wait(SAMPLE_SECONDS):
            self.peak_kib = max(self.peak_kib, read_tree_kib(self._root))

    def __enter__(self) -> PeakMeter:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._thread.join()


def wait_for_peak_kib(process: subprocess.Popen[bytes]) -> int:
    peak_kib = 0
    while True:
        peak_kib = max(peak_kib, read_tree_kib(process.pid))
        try:
            process.wait(SAMPLE_SECONDS)
            return peak_kib
        except subprocess.TimeoutExpired:
            continue


def with_empty_caches(folder: str) -> dict[str, str]:
    """The environment, with each driver's cache in a new folder inside that one."""
    return {**os.environ, **{name: tempfile.mkdtemp(dir=folder) for name in CACHE_VARIABLES}}
