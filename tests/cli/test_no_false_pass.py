"""A pass proves work: what was not written, not checked or not run is never one."""
import pytest
from product import CASES, cli_json, diagnose, run, sabotage

RIGHT = CASES / "padded-launch" / "fixed.sim"
WINDOW = """kernel void k(global const float *a, global float *o, int lo, int hi)
{ int i = get_global_id(0); if (i >= lo && i < hi) o[i / 2] = a[i]; }
"""
IN_PLACE = """typedef struct { float dt; int start; } Params;
kernel void k(global float *x, Params p)
{ int i = get_global_id(0); if (i < p.start) x[i] += x[0] * p.dt; }
"""


def outcomes(result):
    return {each["id"]: each["outcome"] for each in result["experiments"]}


@pytest.mark.parametrize("source, setting", [(WINDOW, "hi=0"), (IN_PLACE, "p.start=0")],
                         ids=["unwritten", "unchanged"])
def test_a_kernel_that_does_nothing(source, setting, tmp_path):
    (tmp_path / "k.cl").write_text(source)
    report = tmp_path / "r.zip"
    result = diagnose(tmp_path / "k.cl", "--frames", 2, "--report", report, settings=[setting])
    assert (result["verdict"], result["exit"]) == ("inconclusive", 3)
    assert "no cell was checked" in result["message"]
    assert outcomes(result)["witnesses"] == outcomes(result)["repeat"] == "skipped"
    for each in result, cli_json("show", report), run(report, "--frames", 1):
        assert (each["status"], each["cells_checked"], each["exit"]) == ("unverified", 0, 3)


def test_a_case_may_expect_no_change(tmp_path):
    (tmp_path / "a.case").write_text("""faultline-case 1
[buffer x]
type: int
shape: 1
role: output
contents: constant 7
expected: constant 7
[launch]
kernel: k
global: 1
argument: buffer x
[source]
kernel void k (global int *x) { atomic_cmpxchg (x, 3, 4); }
""")
    assert run(tmp_path / "a.case", "--frames", 1)["status"] == "match"


def test_the_same_kernel_at_work_is_judged(tmp_path):
    (tmp_path / "k.cl").write_text(WINDOW)
    assert diagnose(tmp_path / "k.cl", settings=["lo=0", "hi=64"])["causes"] == ["race"]


@pytest.mark.parametrize("kernel, experiment", [
    ("write_pattern", "memory-test"), ("sweep_columns", "scenarios")])
def test_a_test_of_the_device_that_crashes(kernel, experiment):
    result = diagnose(RIGHT, "--frames", 1,
                      env=sabotage("abort", kernel=kernel, platform="Portable"))
    assert (result["verdict"], result["exit"]) == ("inconclusive", 3)
    assert outcomes(result)[experiment] == "faulty"


def test_waiting_for_a_processor_is_no_timeout():
    result = run("memory", "--size", 16, "--frames", 1, "--timeout", 3.5,
                 env=sabotage("crowd", times=1))
    assert result["status"] == "match"
