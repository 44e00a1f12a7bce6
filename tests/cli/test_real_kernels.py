"""Kernels of the kinds that people write, each with its right verdict (model-labelled)."""
import re

import pytest
from legal_device import DEVICE, imitate
from product import ROOT, diagnose, run

KERNELS = ROOT / "tests" / "kernels"

# The files have the sizes that build-aux/bench-diagnosis measures, which take too long here.
SMALLER = {"blur": {"3840": "640", "2160": "368"}, "nbody": {"16384": "2048"},
           "mandel": {"1024": "256", "768": "192", "340": "85"}}


def diagnose_kernel(name, **options):
    return diagnose(KERNELS / f"{name}.case", **options)


def shrink(name, folder):
    text = (KERNELS / f"{name}.case").read_text()
    for large, small in SMALLER[name.partition("-")[0]].items():
        assert large in text
        text = text.replace(large, small)
    path = folder / f"{name}.case"
    path.write_text(text)
    return path


def verdict(result):
    return (result["verdict"], *result["causes"])


@pytest.mark.parametrize("name, device, cause", [
    ("clampnan", "rusticl", "implementation-defined"),
    ("vecdiv", "rusticl", "division-by-zero"),
    ("modulo-zero", "pocl", "division-by-zero"),
    ("inf-to-int", "pocl", "conversion"),
    ("sepia", "pocl", "conversion"),
    ("hash-overflow", "pocl", "signed-overflow"),
    ("uninit-counter", "rusticl", "uninitialised"),
    ("biglocal", "pocl", "race"),
])
def test_defects(name, device, cause):
    result = diagnose_kernel(name, device=device)
    assert verdict(result) == ("kernel", cause), result


@pytest.mark.parametrize("name", sorted(path.stem for path in KERNELS.glob("*-fixed.case")))
def test_repaired_twins(name):
    result = diagnose_kernel(name)
    assert result["verdict"] == "none", result


@pytest.mark.parametrize("name, device", [
    ("literal", "rusticl"), ("ifdef", "rusticl"), ("ifdefbug", "rusticl"), ("cas-add", "pocl"),
    ("flag-ok", "pocl")])
def test_innocent_kernels(name, device):
    result = diagnose_kernel(name, device=device)
    assert result["verdict"] == "none", result


def test_only_the_order_of_a_compaction_varies():
    result = diagnose_kernel("compact-ok")
    assert verdict(result) in (("none",), ("rounding", "order")), result


def test_no_barrier_is_advised_for_a_race_between_groups():
    result = diagnose_kernel("counter-reset")
    assert verdict(result) == ("kernel", "race"), result
    advice = " ".join(result["next_steps"])
    assert advice and not re.search(r"barrier ?\(|\b(put|add|insert)\b[^.]*barrier", advice, re.I)


def test_a_kernel_that_oclgrind_cannot_build():
    result = diagnose_kernel("c11-atomics")
    assert verdict(result) == ("none",), result
    assert "install oclgrind" not in str(result).lower()


@pytest.mark.parametrize("name, prelude", [
    ("div", "#define DIV(a, b) ((a) * (1.0f / (b)))"),
    ("dot", "#define dot(a, b) fma ((a).x, (b).x, (a).y * (b).y)"),
], ids=["div", "dot"])
def test_the_arithmetic_of_another_card_is_rounding(name, prelude):
    result = diagnose_kernel(name, device=DEVICE, env=imitate(prelude))
    assert result["verdict"] == "rounding", result


def test_a_narrow_size_t_is_no_miscompilation():
    env = imitate("#define get_global_id(d) ((uint) get_global_id (d))", address_bits=32)
    result = diagnose_kernel("sizet", device=DEVICE, env=env)
    assert (result["verdict"], result["cells_checked"]) == ("none", 10 * 256), result


def test_a_plain_run_knows_rounding_that_a_loop_amplifies(tmp_path):
    result = run(shrink("mandel-ok", tmp_path))
    assert result["status"] == "rounding", result


@pytest.mark.parametrize("name, expected", [
    ("blur-ok", ("rounding", "contraction")),
    ("nbody-ok", ("rounding", "contraction")),
    ("blur-edge", ("kernel", "out-of-bounds")),
    ("blur-race", ("kernel", "race")),
], ids=["blur-ok", "nbody-ok", "blur-edge", "blur-race"])
def test_a_large_launch_is_checked_whole(name, expected, tmp_path):
    result = diagnose(shrink(name, tmp_path))
    assert (verdict(result), result["kernel_check"]) == (expected, "full"), result
