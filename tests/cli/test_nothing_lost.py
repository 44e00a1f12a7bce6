"""Closed streams, interruptions and a full disk lose no work, and leave no half of it."""
import json
import os
import signal
import subprocess
import zipfile

import pytest
from product import CASES, CLI, HOST_PROGRAM, cli, diagnose, environment, run, sabotage, wait_until

RIGHT = CASES / "padded-launch" / "fixed.sim"
WRONG = CASES / "padded-launch" / "case.sim"


def close_streams():
    for fd in range(3):
        os.close(fd)


@pytest.mark.parametrize("command, how", [("run", "pipe"), ("diagnose", "pipe"), ("run", "closed")])
def test_files_are_saved_whatever_becomes_of_the_output(command, how, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    process = subprocess.run(
        [CLI, command, WRONG, "--device", "pocl", "--frames", "1", "--report", "r.zip",
         "--snapshot", "s.bmp", "--save", "k.case"], cwd=tmp_path, env=environment(),
        stdout=writer, stderr=writer, preexec_fn=close_streams if how == "closed" else None,
        timeout=600, check=False)
    os.close(writer)
    assert process.returncode == 1
    assert zipfile.ZipFile(tmp_path / "r.zip").testzip() is None
    assert (tmp_path / "s.bmp").read_bytes().startswith(b"BM")
    assert "[launch]" in (tmp_path / "k.case").read_text()


def test_a_picture_that_cannot_be_saved_does_not_cost_the_report(tmp_path):
    result = run(WRONG, "--frames", 1, "--snapshot", "/dev/full", "--report", tmp_path / "r.zip")
    assert result["exit"] == 2 and "No space left" in result["message"]
    assert zipfile.ZipFile(tmp_path / "r.zip").testzip() is None


def test_a_captured_program_still_gets_sigpipe(tmp_path):
    process = cli("capture", "--output", tmp_path, "--", "sh", "-c", "kill -PIPE $$")
    assert process.returncode == 128 + signal.SIGPIPE


def files_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_killed_capture_leaves_no_part_of_a_case(tmp_path):
    """The second file of the case is never finished."""
    env = environment(sabotage("hang-write", folder=tmp_path, after=1))
    with subprocess.Popen([CLI, "capture", "--output", tmp_path, "--", HOST_PROGRAM, "buffers"],
                          env=env, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: list(tmp_path.glob(".*/*.*")), "the first buffer to be written")
        finally:
            process.kill()
    assert [name for name in files_in(tmp_path) if name[0] != "."] == []
    cli("capture", "--output", tmp_path, "--", "true")
    assert files_in(tmp_path) == []


@pytest.mark.parametrize("files_written, saved", [(1, False), (3, True)])
def test_a_capture_on_a_full_disk_is_whole_or_absent(files_written, saved, tmp_path):
    process = cli("capture", "--json", "--output", tmp_path, "--", HOST_PROGRAM, "buffers",
                  env=sabotage("full-disk", folder=tmp_path, after=files_written))
    result = json.loads(process.stdout)
    assert "No space left" in result["skipped"][0]["message"]
    assert len(result["cases"]) == saved
    if saved:
        assert not [name for name in files_in(tmp_path) if "after" in name or name[0] == "."]
        assert run(tmp_path / "add-1.case", "--frames", 1)["cells_checked"] > 0
    else:
        assert files_in(tmp_path) == []


def test_a_capture_that_cannot_report_says_why(tmp_path):
    env = {**sabotage("full-disk", folder=tmp_path), "TMPDIR": str(tmp_path)}
    process = cli("capture", "--output", tmp_path, "--", HOST_PROGRAM, "buffers", env=env)
    assert "is full" in process.stderr and "did not use OpenCL" not in process.stderr


def with_full_cache(folder):
    return {**sabotage("full-disk", folder=folder), "XDG_CACHE_HOME": str(folder)}


def test_a_full_disk_is_not_blamed_on_the_kernel(tmp_path):
    result = run(RIGHT, env=with_full_cache(tmp_path))
    assert result["exit"] == 3 and f"holds “{tmp_path}” is full" in result["message"]


def test_a_full_disk_that_stops_the_cpu_reference_is_named(tmp_path):
    env = {**with_full_cache(tmp_path), "FAULTLINE_OCLGRIND_ICD": "/none"}
    result = diagnose(RIGHT, "--frames", 1, device="rusticl", env=env)
    assert (result["verdict"], result["exit"]) == ("inconclusive", 3)
    assert "is full" in result["message"] and "is full" in result["doubt"]
