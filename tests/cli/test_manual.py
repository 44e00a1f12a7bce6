"""The manual's commands, examples and links work as they stand."""
import re
import shlex

import pytest
from product import ROOT, cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PATTERNS = re.findall(r"png\) \| `(.*?)`", (ROOT / "docs" / "heatmap.md").read_text())
# These take long or need darktable, and their like is tested elsewhere.
LEFT_OUT = ("bench", "checkup", "--seconds 600", "darktable-cli", "export.trace")
FAULTY = ("--plant", "missing-barrier", "-Dstripes", "report.zip", "ffmpeg")


def commands(page):
    """Those of its code blocks, and those that fill a table's cell."""
    text = page.read_text().replace("\\\n", "")
    lines = re.findall(r"(?:^ *|\| `)faultline-cli ([^`\n]*)", text, re.MULTILINE)
    return [line for line in lines if not any(word in line for word in LEFT_OUT)]


def quoted_verdicts(page):
    """The lines of output that it quotes, in which "…" stands for anything."""
    return "".join(re.findall(r"```\n(Verdict: .*?)```", page.read_text(), re.DOTALL)).splitlines()


def test_the_pages_are_understood():
    assert len(PATTERNS) == 9
    assert len(commands(PAGES[0])) == 3 and len(quoted_verdicts(PAGES[0])) == 2


@pytest.mark.parametrize("page", filter(commands, PAGES), ids=lambda page: page.stem)
def test_commands(page, tmp_path, monkeypatch):
    for folder in "data", "docs":
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    printed = ""
    for line in commands(page):
        process = cli(*shlex.split(line))
        assert process.returncode == any(word in line for word in FAULTY), line + process.stdout
        printed += process.stdout
    for line in quoted_verdicts(page):
        assert re.search(".*".join(map(re.escape, line.split("…"))), printed), line + printed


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
