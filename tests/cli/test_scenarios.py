"""Healthy drivers pass, and real faults do not."""
import re

import pytest
from product import cli_json, marked, oclgrind, pixels, pretend_gpu, run, sabotage
from workloads import CHOICES, DEFAULT_SIDES, SCENARIOS, WORKLOADS, sound_status


def list_choices(workload):
    """As CHOICES has them."""
    return {parameter["key"]: sorted(parameter["values"].split(", "),
                                     key=lambda value: value != parameter["default"])
            for parameter in workload["parameters"]
            if re.fullmatch(r"[\w-]+(, [\w-]+)+", parameter["values"])}


def test_the_program_offers_what_the_tests_cover():
    offered = cli_json("scenarios")["scenarios"]
    assert [each["id"] for each in offered] == WORKLOADS
    assert {each["id"]: each["width"] for each in offered if each["width"]} == DEFAULT_SIDES
    assert {each["id"]: list_choices(each) for each in offered} == CHOICES


def assert_exact(result, frames, cells):
    assert result["status"] == "match", result["message"]
    assert (result["frames_checked"], result["cells_wrong"]) == (frames, 0)
    assert result["cells_checked"] >= frames * cells
    assert result["first_bad_frame"] is None and result["planted"] is None


@pytest.mark.parametrize("scenario", ["explosion", "heat", "memory"])
@pytest.mark.parametrize("device, frames, options", [
    ("pocl", 1000, ""), ("rusticl", 100, ""), ("pocl", 100, "-cl-denorms-are-zero")])
def test_exact_at_default_size(scenario, device, frames, options):
    assert_exact(run(scenario, "--frames", frames, "--build-options", options, device=device),
                 frames, DEFAULT_SIDES[scenario] ** 2)


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("width, height", [(1, 1), (37, 5), (1000, 3), (3, 1000)])
@pytest.mark.parametrize("device", ["pocl", "rusticl"])
def test_odd_sizes(scenario, width, height, device, tmp_path):
    result = run(scenario, "--size", f"{width}x{height}", "--frames", 40,
                 "--snapshot", tmp_path / "a.bmp", device=device)
    status = sound_status(scenario) if device == "pocl" else "match"
    assert (result["status"], result["frames_checked"]) == (status, 40), result["message"]
    assert pixels(tmp_path / "a.bmp").shape == (height, width, 3)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_overlapped_transfers_and_gpu_kernels(scenario):
    result = run(scenario, "--size", "131x77", "--frames", 70, env=pretend_gpu())
    assert result["device"]["type"] == "gpu"
    assert result["status"] == sound_status(scenario), result["message"]


@pytest.mark.parametrize("scenario, settings", [
    *((scenario, ()) for scenario in SCENARIOS),
    ("heat", ["pivots=device"]),
    ("memory", ["width=8", "items=7", "idle=3", "stagger=on", "rounds=2"])])
def test_oclgrind_finds_nothing(scenario, settings, tmp_path):
    log = tmp_path / "log"
    result = run(scenario, "--size", "37x35", "--frames", 4, "--timeout", 200, "--plant", "noise",
                 settings=settings, device="oclgrind", env=oclgrind(log))
    assert log.read_text() == ""
    assert result["status"] == "mismatch" and result["frames_checked"] == 4

    result = run(scenario, "--size", "37x35", "--frames", 3, "--timeout", 200,
                 settings=settings, device="oclgrind", env=oclgrind(log))
    assert log.read_text() == ""
    assert result["status"] == sound_status(scenario), result["message"]


def test_oclgrind_finds_nothing_in_the_kernels_for_processors(tmp_path):
    env = {**oclgrind(tmp_path / "log"), **sabotage("none"), "PRETEND_CPU": "1"}
    del env["OCLGRIND_UNINITIALIZED"]  # It cannot follow the fills that a processor gets.
    result = run("heat", "--size", "37x35", "--frames", 2, "--timeout", 200,
                 "--build-options=-cl-opt-disable", device="oclgrind", env=env)
    assert (result["status"], result["device"]["type"]) == ("match", "cpu")
    assert (tmp_path / "log").read_text() == ""


@pytest.mark.parametrize("width", [8, 16, 32, 64])
@pytest.mark.parametrize("device", ["pocl", "rusticl"])
def test_memory_parameters(width, device):
    settings = [f"width={width}", "items=100", "idle=7", "stagger=on", "rounds=3"]
    assert_exact(run("memory", "--size", "97x53", "--frames", 10, settings=settings,
                     device=device), 10, 97 * 53)


def test_idle_items_leave_black_stripes(tmp_path):
    run("memory", "--frames", 3, "--snapshot", tmp_path / "a.bmp", settings=["idle=8"])
    lit_columns = marked(tmp_path / "a.bmp").any(axis=0)
    assert list(lit_columns) == [x % 8 != 7 for x in range(256)]


def test_many_rounds_pass_on_a_sound_driver():
    assert_exact(run("memory", "--frames", 2, settings=["rounds=256"]), 2, 256 * 256)


def test_loops_that_stop_early_are_caught(tmp_path):
    """Rusticl 22.3 leaves loops after 65,535 iterations."""
    result = run("memory", "--frames", 1, "--snapshot", tmp_path / "a.bmp", "--view", "diff",
                 settings=["rounds=256"], device="rusticl")
    # The whole memory, and nothing more: no item noticed.
    assert (result["status"], result["cells_wrong"]) == ("mismatch", 256 * 256)
    assert marked(tmp_path / "a.bmp").all()

    stops_early = sabotage("none", old_text="round < rounds;", new_text="round < rounds / 2;")
    result = run("memory", "--frames", 1, settings=["rounds=256"], env=stops_early)
    assert (result["status"], result["cells_wrong"]) == ("mismatch", 256 * 256)


def test_device_pivots_are_exact_where_division_is():
    assert_exact(run("heat", "--frames", 30, settings=["pivots=device"]), 30, 512 * 512)


@pytest.mark.parametrize("ulp, status", [(2, "rounding"), (-2, "rounding"), (40, "mismatch")])
def test_device_pivots_allow_what_opencl_allows(ulp, status):
    rough = sabotage("rough-division", old_text="pivots[cell] = pivot;",
                     new_text=f"pivots[cell] = pivot = as_float (as_int (pivot) + {ulp});")
    result = run("heat", "--size", "200x150", "--frames", 20, settings=["pivots=device"],
                 env=rough)
    assert result["status"] == status


def test_a_flipped_bit_is_wrong_despite_an_allowance():
    result = run("heat", "--frames", 2, "--plant", "bitflip", settings=["pivots=device"],
                 env=sabotage("rough-division"))
    assert (result["status"], result["cells_wrong"]) == ("mismatch", 2)


def test_relaxed_maths_is_no_accusation():
    other_values = sabotage("none", old_text="before[cell] + inflow;",
                            new_text="before[cell] + 2 * inflow;")
    result = run("heat", "--size", 64, "--frames", 2, "--build-options=-cl-fast-relaxed-math",
                 env=other_values)
    assert result["status"] == "differs" and "build options" in result["message"]
