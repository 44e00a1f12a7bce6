"""The manual's commands, examples and links work as they stand."""
import re
import shlex

import pytest
from product import ROOT, cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PATTERNS = re.findall(r"png\) \| `(.*?)`", (ROOT / "docs" / "heatmap.md").read_text())
# These take long, and have tests of their own.
LEFT_OUT = ("bench", "checkup", "capture")
OF_PROGRAMS = ("darktable-cli", "export.trace")
FAULTY = ("--plant", "missing-barrier", "-Dstripes", "report.zip")


def commands(page):
    lines = re.findall(r"^faultline-cli (.*)", page.read_text(), re.MULTILINE)
    return [line for line in lines
            if not line.startswith(LEFT_OUT) and not any(word in line for word in OF_PROGRAMS)]


@pytest.mark.parametrize("page", filter(commands, PAGES), ids=lambda page: page.stem)
def test_commands(page, tmp_path, monkeypatch):
    for folder in "data", "docs":
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    for line in commands(page):
        process = cli(*shlex.split(line))
        assert process.returncode == any(word in line for word in FAULTY), line + process.stdout


def test_the_example_case(tmp_path):
    text = (ROOT / "docs" / "case-format.md").read_text().split("```\n")[1]
    (tmp_path / "example.case").write_text(text)
    assert cli("run", tmp_path / "example.case", "--frames", 1).returncode == 0


@pytest.mark.parametrize("kind", PATTERNS)
def test_each_picture_shows_its_pattern(kind):
    case = ROOT / "docs" / "patterns.case"
    process = cli("run", case, "--reference", case, "--frames", 1, "--json", "--device", "rusticl",
                  "--build-options=-D" + kind.replace("-", "_"))
    assert f'"kind" : "{kind}"' in process.stdout


def test_links():
    links = [page.parent / target for page in PAGES
             for target in re.findall(r"\]\(([^)#]+)", page.read_text())]
    assert set(PAGES[1:]) <= set(links)
    assert [link for link in links if not link.exists()] == []
