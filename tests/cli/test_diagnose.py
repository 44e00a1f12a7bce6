"""Verdicts: the guilty are named, and the innocent never."""
import signal
import subprocess

import pytest
from product import CASES, CLI, diagnose, environment, sabotage
from workloads import SCENARIOS, sound_verdict


def verdict(result):
    return (result["verdict"], *result["causes"])


def diagnose_case(name, which, *arguments, **options):
    flags = CASES / name / "options.txt"
    if flags.exists():
        arguments += ("--build-options=" + flags.read_text().strip(),)
    return diagnose(CASES / name / f"{which}.sim", *arguments, **options)


@pytest.mark.parametrize("name, expected, words", [
    ("tile-no-barrier", ("kernel", "race"), "work-item (0, 0) reads row[1] while work-item (1, 0)"),
    ("cross-group-barrier", ("kernel", "race"), "reads tmp["),
    ("shared-sum", ("kernel", "race"), "totals["),
    ("fence-flags", ("kernel", "race"), "reads tile[1][0]"),
    ("early-return", ("kernel", "barrier-divergence"), "Only 40 of the 64"),
    ("padded-launch", ("kernel", "out-of-bounds"), "dst[1000], but dst has 1000 elements"),
    ("beta-zero", ("kernel", "uninitialised"), "line 8"),
    ("local-accumulate", ("kernel", "uninitialised"), "line 7"),
    ("fma-cancel", ("rounding", "contraction"), "“*” at line 7"),
    ("denormal-flush", ("rounding", "denormals"), "flushes"),
    ("libm-cancel", ("rounding", "library"), "sin() at line 5"),
    ("mul24-range", ("none",), "No fault"),
])
def test_known_causes(name, expected, words):
    result = diagnose_case(name, "case")
    assert verdict(result) == expected and words in result["message"]


def test_a_flood_of_side_effects_hides_no_cause():
    """With many threads, Oclgrind's first thousand messages are all of one kind."""
    many = {"OCLGRIND_NUM_THREADS": "16"}
    assert verdict(diagnose("matmul", settings=["variant=no-barrier"], env=many)) == \
        ("kernel", "race")


@pytest.mark.parametrize("name", ["row-pitch", "swapped-grid"])
def test_logic_needs_a_reference(name):
    twin = CASES / name / "fixed.sim"
    assert verdict(diagnose_case(name, "case", "--reference", twin)) == ("kernel", "logic")


@pytest.mark.parametrize("name, device, cause", [
    ("pocl-tree-reduce", "pocl", "optimiser"), ("long-loop", "rusticl", "driver")])
def test_real_driver_bugs(name, device, cause):
    """Those of PoCL 3.1 and Rusticl 22.3."""
    assert verdict(diagnose_case(name, "case", device=device)) == ("compiler", cause)


def test_hangs():
    assert verdict(diagnose_case("overflow-loop", "case", "--timeout", 2)) == ("kernel", "hang")


def test_a_hang_of_one_driver_is_not_the_kernel():
    result = diagnose_case("guarded-barrier-loop", "case", "--timeout", 2)
    assert (result["status"], verdict(result)) == ("timeout", ("inconclusive",))


@pytest.mark.parametrize("name", sorted(path.parent.name for path in CASES.glob("*/fixed.sim")))
def test_no_repaired_twin_is_accused(name):
    assert diagnose_case(name, "fixed")["verdict"] == "none"


def kernel(body, parameters="global const float *src, global float *dst"):
    return f"kernel void k({parameters})\n{{\nint i = get_global_id(0);\n{body}\n}}\n"


INTS = "global const int *src, global int *dst"
OTHER_KERNELS = {
    "read before the start": (
        kernel("dst[i] = src[i] - src[i - 1];"), ["global=4096"],
        ("kernel", "out-of-bounds"), "src[-1], but src has 4096 elements"),
    "private array too short": (
        kernel("float w[4]; for (int k = 0; k <= 4; k++) w[k] = src[i]; dst[i] = w[i % 4];"), [],
        ("kernel", "out-of-bounds"), "w[4]"),
    "local argument too small": (
        kernel("t[get_local_id(0)] = src[i]; dst[i] = t[get_local_id(0)];",
               INTS + ", local int *t"), ["t=64", "local=64"],
        ("kernel", "out-of-bounds"), "t[16]"),
    "copy not waited for": (
        kernel("local float t[64]; async_work_group_copy(t, src + i / 64 * 64, 64, 0);\n"
               "dst[i] = t[i % 64];"), [], ("kernel", "race"), "asynchronous copy"),
    "every item writes one cell": (
        kernel("dst[0] = src[i];"), [], ("kernel", "race"), "writes dst[0]"),
    "variable set on one branch": (
        kernel("float v; if (src[i] > 0.5f) v = 1; dst[i] = v;"), [],
        ("kernel", "uninitialised"), "line 4"),
    "signed overflow": (
        kernel("int big = src[i] + 2147483600; dst[i] = big + 100 > big;", INTS),
        ["src=random 1 0 63", "global=4096"], ("kernel", "signed-overflow"), "line 4"),
    "in the last work-item of a large launch": (
        kernel("dst[i] = src[i + 1];"),
        [".size=2048x1024", "src.shape=2048x1024", "global=2097152"],
        ("kernel", "out-of-bounds"), "src[2097152]"),
    "large and right": (kernel("dst[i] = src[i];"), [".size=2048x1024"], ("none",), "is clean"),
    "padding is no garbage": (
        "typedef struct { char c; int n; } pair;\n" + kernel(
            "float3 v = (float3)(src[i], 1, 2); dst[i] = v * 2; pair p = { 1, 2 }; p.n = i;\n"
            "pairs[i] = p.n + p.c;",
            "global const float *src, global float3 *dst, global int *pairs"
        ), [], ("none",), "No fault"),
    "commutative atomics": (
        kernel("atomic_add(&dst[src[i]], 1);", INTS), [], ("none",), "No fault"),
}


@pytest.mark.parametrize("name", OTHER_KERNELS)
def test_other_kinds_of_kernel(name, tmp_path):
    source, settings, expected, words = OTHER_KERNELS[name]
    (tmp_path / "k.cl").write_text(source)
    result = diagnose(tmp_path / "k.cl", settings=settings)
    assert verdict(result) == expected and words in result["message"], result


def test_another_order_of_atomics_is_no_fault(tmp_path):
    """PoCL may well take them in Oclgrind's order, so the shim hands the places out backwards."""
    (tmp_path / "k.cl").write_text(
        kernel("dst[atomic_inc(next)] = src[i];", INTS + ", global int *next"))
    backwards = sabotage("none", old_text="dst[atomic_inc(", new_text="dst[4095 - atomic_inc(",
                         platform="Portable")
    result = diagnose(tmp_path / "k.cl", settings=["global=4096"], env=backwards)
    assert verdict(result) == ("rounding", "order") and "order" in result["message"], result


def test_another_order_of_a_sum_is_rounding_but_a_lost_term_is_not(tmp_path):
    def summing(name, loop):
        (tmp_path / name).write_text(kernel(
            f"float sum = 0; for (int k = {loop}) sum += src[(i + k) % 4096];\ndst[i] = sum;"))
        return tmp_path / name

    twin = summing("twin.cl", "0; k < 500; k++")
    for loop, expected in (("499; k >= 0; k--", ("rounding", "order")),
                           ("499; k > 0; k--", ("kernel", "logic"))):
        result = diagnose(summing("k.cl", loop), "--reference", twin, settings=["global=64"])
        assert verdict(result) == expected


def test_a_device_that_cuts_operands_to_24_bits_is_not_blamed():
    """The shim's compiler does so, unless the source has been rewritten to do without mul24()."""
    env = sabotage("none", old_text="= mul24(first + i * stride,", platform="Portable",
                   new_text="= mul24((first + i * stride) << 8 >> 8,")
    assert verdict(diagnose_case("mul24-range", "case", env=env)) == \
        ("kernel", "implementation-defined")


@pytest.mark.parametrize("scenario", [*SCENARIOS, "vram"])
def test_healthy_scenarios(scenario):
    assert diagnose(scenario, "--frames", 3)["verdict"] == sound_verdict(scenario)


@pytest.mark.parametrize("variant, cause", [
    ("wrong-index", "logic"), ("uninitialised", "uninitialised"), ("no-barrier", "race")])
def test_deliberate_mistakes(variant, cause):
    assert verdict(diagnose("matmul", settings=[f"variant={variant}"])) == ("kernel", cause)


def test_loops_that_stop_early():
    result = diagnose("memory", "--frames", 1, "--size", 128, "--timeout", 120,
                      settings=["rounds=256", "items=64"], device="rusticl")
    assert verdict(result) == ("compiler", "driver")


@pytest.mark.parametrize("subject", ["heat", CASES / "tile-no-barrier" / "fixed.sim"],
                         ids=["heat", "own"])
def test_random_flips_are_the_hardware(subject):
    env = sabotage("flip-at-random", one_in=3, platform="Portable")
    assert diagnose(subject, env=env)["verdict"] == "hardware"


def test_a_driver_that_drops_work_is_not_the_hardware():
    result = diagnose("memory", env=sabotage("skip-last-group", platform="Portable"))
    assert (verdict(result), result["exit"]) == (("compiler", "driver"), 1)


def test_a_planted_fault_is_said_to_be_planted():
    result = diagnose("heat", "--plant", "stuck-bit")
    assert result["verdict"] == "hardware" and "Planted" in result["message"]
    assert "cooling" not in " ".join(result["next_steps"])


def test_a_fault_that_does_not_come_back():
    env = sabotage("flip", kernel="blur_rows", argument=1, byte=3, after=150, times=1,
                   platform="Portable")
    result = diagnose_case("tile-no-barrier", "fixed", "--frames", 200, env=env)
    assert (verdict(result), result["exit"]) == (("inconclusive",), 1)


def test_without_oclgrind_the_checker_still_finds_faults():
    env = {"FAULTLINE_OCLGRIND_ICD": "/none"}
    assert verdict(diagnose_case("fence-flags", "case", env=env)) == ("kernel", "race")


def test_without_any_check_it_claims_no_more_than_it_can():
    env = {"FAULTLINE_OCLGRIND_ICD": "/none", "FAULTLINE_CLC": "/none"}
    unchecked = diagnose_case("fence-flags", "case", env=env)
    assert (unchecked["verdict"], unchecked["kernel_check"]) == ("inconclusive", "none")
    assert "Install oclgrind." in unchecked["next_steps"]
    assert "could not be run with checks" in " ".join(unchecked["not_checked"])
    assert verdict(diagnose_case("padded-launch", "case", env=env)) == ("kernel", "out-of-bounds")
    assert verdict(diagnose_case("beta-zero", "case", env=env)) == ("kernel", "uninitialised")


def test_without_the_parser_oclgrind_checks_what_it_can():
    env = {"FAULTLINE_CLC": "/none"}
    assert verdict(diagnose_case("fence-flags", "case", env=env)) == ("kernel", "race")


def test_it_can_be_cancelled():
    with subprocess.Popen([CLI, "diagnose", "heat", "--device", "pocl"], env=environment(),
                          stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if line.startswith("Experiments"))
        process.send_signal(signal.SIGINT)
        assert "Verdict" not in process.stdout.read() and process.wait() == 3
