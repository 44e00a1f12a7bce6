"""Every workload on old and small cards: under a layer that imitates them, and through the
compiler of AMD's."""
import re

import pytest
from cards import layer, small_card
from product import CASES, ROOT, cli_json, run
from radeons import RADEONS, clang, compile_program
from workloads import SCENARIOS, WORKLOADS, other_choices, sound_status, sound_verdict

OTHER_SETTINGS = [(name, setting) for name in WORKLOADS for setting in other_choices(name)]

# Where a setting leads the small card to another status than the default does.
STATUSES = {
    "pivots=device": "rounding",
    "work=fma": "unsupported", "work=double": "unsupported", "type=double": "unsupported",
    "contraction=off": "match", "contraction=explicit": "match",
    "variant=wrong-index": "mismatch", "variant=uninitialised": "mismatch",
    "variant=no-barrier": "mismatch",
}


def short_run(name, *arguments, settings=(), **options):
    size = ["--size", "67x45"] if name in SCENARIOS else []
    if name == "vram":
        settings = [*settings, "amount=4M"]
    return run(name, "--frames", 4, *size, *arguments, device="gpu", settings=settings, **options)


def programs_built(name, radeon, log, settings=()):
    """Each source with its options."""
    log.write_bytes(b"")
    short_run(name, settings=settings, env=layer("source", "SOURCE", {"log": log}, radeon.pose()))
    texts = log.read_text().split("\0")
    return list(zip(texts[::2], texts[1::2]))


def assert_compiles(radeon, programs):
    assert programs
    for source, options in programs:
        assert compile_program(radeon, source, options).startswith(b"\x7fELF")


@pytest.mark.parametrize("name", WORKLOADS)
def test_a_small_card_passes_and_its_faults_are_found(name):
    healthy = short_run(name, env=small_card())
    assert (healthy["status"], healthy["frames_checked"]) == (sound_status(name), 4), healthy
    planted = short_run(name, "--plant", "stripe", env=small_card())
    assert planted["status"] == "mismatch" and planted["cells_wrong"] > 0, planted


@pytest.mark.slow
@pytest.mark.parametrize("name, setting", OTHER_SETTINGS)
def test_no_setting_accuses_a_small_card(name, setting):
    result = short_run(name, settings=[setting], env=small_card(kernel_group=64))
    assert result["status"] == STATUSES.get(setting, sound_status(name)), result


@pytest.mark.parametrize("ulps, status", [
    (3, "rounding"), pytest.param(-3, "rounding", marks=pytest.mark.slow),
    pytest.param(8, "mismatch", marks=pytest.mark.slow)])
def test_division_may_err_as_in_the_embedded_profile(ulps, status):
    result = short_run("heat", settings=["pivots=device"],
                       env=small_card(division_ulp=ulps, kernel_group=64))
    assert result["status"] == status, result


@pytest.mark.slow
def test_memory_errors_are_recorded_without_atomics_that_return():
    usual, r600 = (short_run("vram", "--plant", "stripe", env=small_card(kernel_group=64, **more))
                   for more in ({}, {"r600": 1}))
    assert r600["cells_wrong"] == usual["cells_wrong"] > 0
    assert r600["memory"]["false_reports"] == 0
    assert short_run("vram", env=small_card(kernel_group=64, r600=1))["status"] == "match"


@pytest.mark.slow
@pytest.mark.parametrize("name", WORKLOADS)
def test_a_small_cards_fault_is_diagnosed_and_reopened(name, tmp_path):
    healthy = short_run(name, command="diagnose", env=small_card())
    assert healthy["verdict"] == sound_verdict(name), healthy
    planted = short_run(name, "--plant", "stripe", "--report", tmp_path / "r.zip", env=small_card())
    assert "report" in planted, planted
    assert cli_json("show", tmp_path / "r.zip")["status"] == "mismatch"
    assert run(tmp_path / "r.zip", "--frames", 1, device="gpu",
               env=small_card())["status"] == "mismatch"


@pytest.mark.slow
def test_a_users_kernel_runs_under_opencl_1_1(tmp_path):
    kernel = tmp_path / "twice.cl"
    kernel.write_text("__kernel void twice (__global const int *in, __global int *out)\n"
                      "{ out[get_global_id (0)] = in[get_global_id (0)] & 0xff; }\n")
    result = run(kernel, "--frames", 1, device="gpu", env=small_card())
    assert result["status"] == "match" and result["cells_checked"] > 0, result


@pytest.mark.parametrize("case", ["images.case", "programs.case"])
def test_what_opencl_1_1_lacks_is_refused_by_name(case):
    result = run(CASES.parent / "released" / "case-3" / case, device="gpu", env=small_card())
    assert result["status"] == "unsupported" and "OpenCL 1.2" in result["message"], result


@pytest.mark.parametrize("radeon", RADEONS.values(), ids=RADEONS)
@pytest.mark.parametrize("name", WORKLOADS)
def test_the_kernels_compile_for_radeons(name, radeon, tmp_path):
    programs = programs_built(name, radeon, tmp_path / "log")
    assert programs[0][0] == (ROOT / "kernels" / f"{name}.cl").read_text()
    assert_compiles(radeon, [*programs, ((ROOT / "kernels" / "plant.cl").read_text(), "")])


# Clover promises no fused multiply-add, and cannot compile doubles for r600.
REFUSED = {"r600": ["work=fma", "work=double", "type=double"], "polaris": ["work=fma"]}


@pytest.mark.slow
@pytest.mark.parametrize("name, setting, card", [
    (name, setting, card) for name, setting in OTHER_SETTINGS for card in RADEONS
    if setting not in REFUSED[card]])
def test_every_setting_compiles_for_radeons(name, setting, card, tmp_path):
    radeon = RADEONS[card]
    assert_compiles(radeon, programs_built(name, radeon, tmp_path / "log", [setting]))


@pytest.mark.parametrize("processor, register", [
    ("polaris10", "HW_REG_HW_ID,"),
    *(pytest.param(*row, marks=pytest.mark.slow) for row in [
        ("gfx906", "HW_REG_HW_ID,"), ("gfx90a", "HW_REG_HW_ID,"), ("gfx940", "HW_REG_XCC_ID,"),
        ("gfx1030", "HW_REG_HW_ID1,"), ("gfx1100", "HW_REG_HW_ID1,")])])
def test_the_burn_reads_a_radeons_compute_unit(processor, register, tmp_path):
    source, options = programs_built("burn", RADEONS["polaris"], tmp_path / "log")[1]
    assembly = clang("amdgcn-amd-amdhsa", processor,
                     ["-x", "cl", "-cl-std=CL1.2", "-S", *options.split()], source.encode())
    assert re.search(rf"s_getreg_b32 .*{register}", assembly.decode())
