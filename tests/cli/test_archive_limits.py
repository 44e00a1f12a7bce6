"""The limits of a report's archive are those of docs/bug-reports.md."""
import os
import shutil
import zipfile

import pytest
from product import ROOT, cli_json

GIB = 1 << 30


@pytest.fixture
def report(tmp_path):
    return shutil.copyfile(ROOT / "tests" / "released" / "report-1-pocl.zip", tmp_path / "r.zip")


def refusal(path):
    result = cli_json("show", path)
    assert result["exit"] == 2
    return result["message"]


def test_4096_entries_and_no_more(report):
    with zipfile.ZipFile(report, "a") as archive:
        for index in range(4096 - len(archive.namelist())):
            archive.writestr(f"data/{index}", "")
    assert cli_json("show", report)["cells_wrong"] == 4
    with zipfile.ZipFile(report, "a") as archive:
        archive.writestr("one more", "")
    assert "limit of 4096" in refusal(report)


def claiming(path, sizes):
    """The entries are empty, so an archive that passes the limits turns out to be damaged."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for index, size in enumerate(sizes):
            archive.writestr(f"entry-{index}", "")
            entry = archive.filelist[-1]
            entry.file_size = size
            archive.fp.seek(entry.header_offset + 22)
            archive.fp.write(size.to_bytes(4, "little"))
    return path


def test_unpacked_sizes_are_checked_before_anything_is_inflated(report):
    assert "limit of" not in refusal(claiming(report, [GIB] * 4))
    message = refusal(claiming(report, [GIB] * 4 + [1]))
    assert "entry-4" in message and "limit of 4.0 GiB" in message
    assert "limit of" not in refusal(claiming(report, [2 * GIB]))
    assert "limit of 2.0 GiB" in refusal(claiming(report, [2 * GIB + 1]))


def test_a_file_of_more_than_2_gib(report):
    os.truncate(report, 2 * GIB + 1)
    assert "limit of 2.0 GiB" in refusal(report)
