"""The source keeps the shape that docs/architecture.md describes."""
import graphlib
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

from product import BUILD, ROOT

SOURCE = ROOT / "src"


def unit_of(path):
    """A source file and its header are one unit."""
    return str(path.relative_to(SOURCE).with_suffix(""))


def find_includes():
    headers = {path.name: unit_of(path) for path in SOURCE.rglob("*.h")}
    assert len(headers) == len(list(SOURCE.rglob("*.h"))), "Two headers have one name."
    for path in SOURCE.rglob("*.[ch]"):
        for name in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE):
            if name in headers:
                yield unit_of(path), headers[name]


def find_symbol_uses():
    """From the object files, since a shared header can hide who calls whom."""
    units = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        path = Path(entry["directory"], entry["file"]).resolve()
        if path.is_relative_to(SOURCE):
            units[entry["output"]] = unit_of(path)
    listing = subprocess.run(["nm", "-A", "-g", "-P", *units], cwd=BUILD, capture_output=True,
                             text=True, check=True).stdout
    definers, users = {}, []
    for file, symbol, kind in re.findall(r"^(.+): (fl_\w+) (\w)", listing, re.MULTILINE):
        if kind == "U":
            users.append((units[file], symbol))
        # The capture library has stand-ins for the decoders, which only it links.
        elif units[file] != "preload/fl-no-decoders":
            definers[symbol] = units[file]
    return [(user, definers[symbol]) for user, symbol in users if symbol in definers]


@pytest.fixture(scope="module", name="uses")
def fixture_uses():
    found = defaultdict(set)
    for user, used in [*find_includes(), *find_symbol_uses()]:
        if user != used:
            found[user].add(used)
    assert "base/fl-error" in found["case/fl-buffer"]
    return found


def test_no_files_depend_on_each_other_in_a_circle(uses):
    order = list(graphlib.TopologicalSorter(uses).static_order())
    assert order.index("case/fl-case") < order.index("cli/main")


def test_a_folder_uses_only_those_above_it_in_the_manual(uses):
    manual = (ROOT / "docs" / "architecture.md").read_text()
    folders = re.findall(r"^\| `(\w+)` \|", manual, re.MULTILINE)
    assert sorted(folders) == sorted(path.name for path in SOURCE.iterdir() if path.is_dir())

    def rank(unit):
        return folders.index(unit.split("/")[0])

    assert [(user, used) for user in uses for used in uses[user] if rank(used) > rank(user)] == []
