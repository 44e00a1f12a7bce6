"""Whatever the driver does, the front end neither passes, hangs nor crashes."""
import json
import os
import signal
import subprocess

import pytest
from product import (CLI, cli_json, environment, is_alive, marked, pretend_gpu, run, sabotage,
                     wait_until, workers_of)
from workloads import SCENARIOS

SMALL = ("--size", "300x200", "--frames", 12)
SHIMS = pytest.mark.parametrize("shim", [sabotage, pretend_gpu])


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("mode", ["skip-launch", "skip-launch-and-fill", "skip-last-group",
                                  "skip-read"])
def test_work_left_undone_is_a_mismatch(scenario, mode):
    result = run(scenario, *SMALL, env=sabotage(mode, after=5))
    assert result["status"] == "mismatch" and result["planted"] is None


@pytest.mark.parametrize("scenario, kernel", [
    ("explosion", "claim"), ("explosion", "advance"), ("heat", "sweep_rows"),
    ("heat", "sweep_columns"), ("memory", "stress_memory")])
@SHIMS
def test_one_skipped_launch_spoils_one_frame(scenario, kernel, shim):
    result = run(scenario, "--size", "1x1", "--frames", 12,
                 env=shim("skip-launch", kernel=kernel, after=4, times=1))
    assert (result["status"], result["frames_wrong"]) == ("mismatch", 1)
    assert result["first_bad_frame"] == (6 if scenario == "explosion" else 5)


@pytest.mark.parametrize("argument, buffer", [(1, "after_rows"), (0, "temperature")])
@SHIMS
def test_one_flipped_bit_is_found_where_it_is(argument, buffer, shim, tmp_path):
    """In a step's output, and in its input after the step has read it."""
    result = run("heat", *SMALL, "--snapshot", tmp_path / "a.bmp", "--view", "diff",
                 env=shim("flip", kernel="sweep_rows", after=6, times=1, argument=argument,
                          byte=4 * (300 * 40 + 117)))
    assert (result["cells_wrong"], result["first_bad_frame"]) == (1, 7)
    cell = result["wrong_cells"][0]
    assert (cell["buffer"], cell["x"], cell["y"]) == (buffer, 117, 40)
    assert int(cell["actual_hex"], 16) ^ int(cell["expected_hex"], 16) == 1
    assert list(zip(*marked(tmp_path / "a.bmp").nonzero())) == [(40, 117)]


def test_a_damaged_constant_is_found_and_repaired():
    """No cloud is old enough to use the last flow, so only reading it back can show this."""
    result = run("explosion", "--size", 60, "--frames", 140,
                 env=sabotage("flip", kernel="advance", after=3, times=1, argument=8, byte=-4))
    assert (result["cells_wrong"], result["wrong_cells"][0]["buffer"]) == (1, "flows")


@pytest.mark.parametrize("mode, status, words", [
    ("hang", "timeout", ["clEnqueueNDRangeKernel"]),
    ("abort", "crash", ["clEnqueueNDRangeKernel", "Aborted", "assertion failed in the driver"]),
    ("exit", "crash", ["exit status 0"]),
    ("fail-launch", "error", ["clEnqueueNDRangeKernel", "CL_OUT_OF_RESOURCES"])])
@SHIMS
def test_failures_name_the_kernel(mode, status, words, shim):
    run("heat", *SMALL, env=shim("none"))  # Warms the driver's cache, for the short deadline.
    result = run("heat", *SMALL, "--timeout", 5, env=shim(mode, kernel="sweep_columns", after=3))
    assert (result["status"], result["exit"], result["cells_wrong"]) == (status, 3, 0)
    size = "320 work-items in groups of 32" if shim is pretend_gpu else "384 work-items in groups"
    for word in [*words, "sweep_columns", size]:
        assert word in result["message"]


@pytest.mark.parametrize("mode, settings, status, words", [
    ("hang-read", {"after": 20}, "timeout", ["clEnqueueReadBuffer", "Before that, it was running"]),
    ("hang-build", {}, "timeout", ["building"]),
    ("refuse-memory", {"after": 1}, "error", ["out of memory", "clCreateBuffer", "temperature"]),
    ("lazy-limit", {"limit": 1000}, "error", ["out of memory", "clEnqueueFillBuffer"]),
    ("scribble", {"after": 4}, "crash", ["Segmentation fault"])])
def test_other_failures(mode, settings, status, words):
    result = run("heat", *SMALL, "--timeout", 5, env=sabotage(mode, **settings))
    assert (result["status"], result["exit"], result["cells_wrong"]) == (status, 3, 0)
    for word in words:
        assert word in result["message"]


def test_a_talkative_driver_disturbs_nothing():
    assert run("memory", *SMALL, env=sabotage("chatter"))["status"] == "match"


@pytest.mark.parametrize("mode", ["hang-rusticl", "abort-rusticl"])
def test_one_broken_driver_hides_no_other(mode):
    result = cli_json("devices", "--timeout", 5, env=sabotage(mode))
    platforms = [device["platform"] for device in result["devices"]]
    assert "Portable Computing Language" in platforms and "rusticl" not in platforms
    assert any("listing its devices" in problem for problem in result["problems"])


@pytest.mark.parametrize("script, words", [
    ("head -c 4096 /dev/urandom; exec sleep 60", "an invalid reply"),
    (r"printf 'FALT\177\0\0\0\1\0\0\0\0\0\0\0'; exec sleep 60", "another version"),
    (None, "did not start")])
def test_a_worker_that_is_not_ours(script, words, tmp_path):
    worker = tmp_path / "worker"
    if script:
        worker.write_text(f"#!/bin/sh\n{script}\n")
        worker.chmod(0o755)
    result = run("memory", env={"FAULTLINE_WORKER": str(worker)})
    assert result["exit"] == 3 and words in result["message"]


def start_long_run(folder, extra=None):
    process = subprocess.Popen([CLI, "run", "memory", "--size", "8", "--device", "pocl", "--json",
                                "--seconds", "300", "--sequence", folder], env=environment(extra),
                               stdout=subprocess.PIPE, start_new_session=True)
    wait_until(lambda: list(folder.glob("*.bmp")), "the first frame")
    return process


def test_a_hung_worker_dies_with_its_parent(tmp_path):
    with start_long_run(tmp_path, sabotage("hang", after=3)) as process:
        [worker] = workers_of(process.pid)
        process.kill()
    wait_until(lambda: not is_alive(worker), "the worker to end")


def test_ctrl_c_still_prints_the_result(tmp_path):
    with start_long_run(tmp_path) as process:
        os.killpg(process.pid, signal.SIGINT)
        result = json.load(process.stdout)
    assert (process.returncode, result["status"], result["interrupted"]) == (0, "match", True)
    assert result["frames_checked"] > 0
