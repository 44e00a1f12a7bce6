"""Saving a case keeps all of it, and destroys nothing else."""
import shutil
import zipfile

import pytest
from product import ROOT, cli, run

RELEASED = ROOT / "tests" / "released"
KERNEL = "__kernel void k(__global int *out) { out[get_global_id(0)] = 7; }\n"
CASE = """faultline-case 1
[case]
name: Bug #12 in blur # second try
source: k.cl
options: -DA=1 #-DB=2
[buffer out]
type: int
shape: 4 #cells
[launch]
kernel: k
global: 4
argument: buffer out
"""


def once(path, *arguments, **options):
    return run(path, "--frames", 1, *arguments, **options)


@pytest.fixture
def case(tmp_path):
    (tmp_path / "k.cl").write_text(KERNEL)
    (tmp_path / "other #1.cl").write_text(KERNEL.replace("7", "8"))
    (tmp_path / "a.case").write_text(CASE)
    return tmp_path / "a.case"


def test_a_number_sign_is_kept_in_a_name_and_is_a_comment_elsewhere(case):
    case.write_bytes(CASE.replace("\n", "\r\n").encode())
    assert once(case, "--save", case)["name"] == "Bug #12 in blur"
    saved = case.read_bytes().decode()
    assert saved.startswith("faultline-case 1\r\n")
    for line in "# second try", "#-DB=2", "options: -DA=1", "#cells", "shape: 4":
        assert line in saved.splitlines()
    assert once(case)["name"] == "Bug #12 in blur"


def test_a_source_in_another_folder_stays_there(case):
    inner = case.parent / "inner" / "a.case"
    inner.parent.mkdir()
    inner.write_text(CASE.replace("k.cl", "../k.cl"))
    once(inner, "--save", inner)
    assert "source: ../k.cl\n" in inner.read_text()


def test_a_second_case_is_saved_as_the_reference_and_flags_override_it(case, tmp_path):
    assert once(case, "--reference", "other #1.cl", "--save", case, cwd=tmp_path)["exit"] == 1
    moved = shutil.copytree(tmp_path, tmp_path / "moved") / "a.case"
    (tmp_path / "other #1.cl").unlink()
    assert moved.read_text().startswith("faultline-case 2\n")
    assert once(moved, "--report", tmp_path / "r.zip")["cells_wrong"] == 4
    assert b"reference" not in zipfile.ZipFile(tmp_path / "r.zip").read("case.case")
    assert once(moved, "--reference", tmp_path / "k.cl")["cells_wrong"] == 0

    missing = once(case)
    assert missing["exit"] == 2 and "other #1.cl" in missing["message"]
    assert once(case, "--reference", "", "--save", case)["status"] == "match"
    assert case.read_text().startswith("faultline-case 1\n")


def test_a_device_is_saved_as_the_reference(case):
    first = once(case, "--reference-device", "rusticl", "--save", case)
    assert "llvmpipe" in first["reference"]
    assert once(case)["reference"] == first["reference"]


def test_a_saved_device_connects_to_no_machine(case, tmp_path):
    ssh = tmp_path / "ssh"
    ssh.write_text(f"#!/bin/sh\n: > '{tmp_path}/connected'\nexit 255\n")
    ssh.chmod(0o755)
    case.write_text(CASE.replace("[case]", "[case]\nreference-device: remote/pocl/cpu"))
    result = once(case, env={"PATH": f"{tmp_path}:/usr/bin:/bin"})
    assert result["exit"] == 2 and "compared with is not here" in result["message"]
    assert not (tmp_path / "connected").exists()


def test_a_version_2_case_opens():
    result = once(RELEASED / "case-2" / "squares.case")
    assert (result["status"], result["cells_checked"], result["name"]) == ("match", 8, "Squares #2")
    assert "by-adding.cl on llvmpipe" in result["reference"]


@pytest.mark.parametrize("arguments, victim", [
    (["k.cl", "--save"], "k.cl"),
    (["a.case", "--save"], "k.cl"),
    (["a.sim", "--save"], "a.sim"),
    (["tests.cl", "--set", "test=1", "--save"], "tests.cl"),
    (["r.zip", "--save"], "r.zip"),
    (["k.cl", "--reference", "a.case", "--save"], "a.case"),
    (["a.case", "--report"], "a.case"),
    (["k.cl", "--snapshot"], "k.cl"),
])
def test_no_output_destroys_an_input(case, tmp_path, arguments, victim):
    (tmp_path / "a.sim").write_text("k.cl\nk\n4 1 1\n1 1 1\n<size=16 fill=0 dump>\n")
    test = "[test]\narg_out: 0 buffer int[1] 7\n"
    (tmp_path / "tests.cl").write_text(f"/*!\n[config]\nkernel_name: k\n{test * 2}!*/\n{KERNEL}")
    shutil.copy(RELEASED / "report-1-pocl.zip", tmp_path / "r.zip")
    before = (tmp_path / victim).read_bytes()
    process = cli("run", *arguments, victim, "--device", "pocl", "--frames", 1, cwd=tmp_path)
    assert (tmp_path / victim).read_bytes() == before
    assert process.returncode == 2 and f"“{victim}”" in process.stdout + process.stderr
