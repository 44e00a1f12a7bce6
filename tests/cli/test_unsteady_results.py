"""Results that differ from run to run, or from reference to reference."""
import pytest
from product import cli, diagnose, sabotage

DOUBLING = """kernel void k(global const float *src, global float *dst)
{ int i = get_global_id(0); dst[i] = src[i] * 2; }
"""

# It takes Oclgrind several seconds. Each driver runs the work-items in an order of its own.
RACY = """#line 1 "/build/filters/racy.cl"
kernel void k(global int *dst)
{
    local int row[64];
    int l = get_local_id(0), sum = 0;
    row[l] = get_global_id(0) + 1;
    for (int i = 0; i < 64; i++)
        sum += row[i];
    dst[get_global_id(0)] = sum;
}
"""


@pytest.mark.slow
def test_one_right_run_is_no_cure_of_a_rare_fault(tmp_path):
    (tmp_path / "k.cl").write_text(DOUBLING)
    rarely = sabotage("flip", kernel="k", argument=1, byte=3, after=2, times=1, platform="Portable")
    result = diagnose(tmp_path / "k.cl", "--frames", 1, env=rarely)
    outcomes = {each["id"]: each["outcome"] for each in result["experiments"]}
    assert result["verdict"] == "inconclusive" and "from run to run" in result["message"]
    assert outcomes["repeat"] == "faulty" and not {"unoptimised", "group-size"} & set(outcomes)


def test_a_racy_kernel_is_not_simulated_at_length(tmp_path):
    (tmp_path / "k.cl").write_text(RACY)
    process = cli("run", tmp_path / "k.cl", "--device", "pocl", "--frames", 1,
                  "--set", "global=65536", "--set", "local=64", "--set", "dst.shape=65536",
                  env={"G_MESSAGES_DEBUG": "faultline"})
    assert "The CPU references disagree" in process.stdout
    assert "Race: At line 7 (racy.cl)" in process.stdout
    assert "Oclgrind is not asked" in process.stderr
