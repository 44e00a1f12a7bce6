"""The rewritten kernel: what it finds, what it lets pass, and which cells a fault explains."""
import subprocess

import pytest
from product import BUILD, CASES, ROOT, diagnose, environment, oclgrind, run, sabotage

FLOATS = "global const float *src, global float *dst"
INTS = "global const int *src, global int *dst"


@pytest.fixture(name="kernel")
def fixture_kernel(tmp_path):
    def write(body, parameters=FLOATS, before=""):
        """The body begins at line 3."""
        path = tmp_path / "k.cl"
        path.write_text(f"{before}kernel void k({parameters})\n"
                        f"{{ int i = get_global_id(0), l = get_local_id(0);\n{body}\n}}\n")
        return path
    return write


def verdict(result):
    return (result["verdict"], *result["causes"])


def by_line(result):
    return {finding["line"]: finding for finding in result["findings"]}


def place(finding):
    return tuple(finding[key] for key in ("variable", "index", "bytes", "work_item"))


def test_stray_accesses_are_exact_in_every_address_space(kernel):
    source = kernel("""local float tile[4][16]; float own[3] = { 1, 2, 3 }, sum = 0;
tile[l / 16][l % 16] = l; barrier(CLK_LOCAL_MEM_FENCE);
sum += vload4(0, src + i).w;
sum += tile[l / 16 + (i == 120)][l % 16];
sum += own[i == 7 ? 3 : 0];
sum += weights[i == 9 ? -1 : 0];
sum += i == 11 ? ((global const float2 *)(src + 1))->x : 0;
sum += tile[0][i == 13 ? 16 : 0];
dst[i] = sum;""", before="constant float weights[2] = { 1, 2 }; ")
    result = diagnose(source, device="rusticl",
                      settings=["global=4096", "local=64", "src.type=float", "src.shape=4096"])
    found = by_line(result)
    assert verdict(result) == ("kernel", "out-of-bounds") and sorted(found) == [*range(5, 11)]
    assert place(found[5]) == ("src", [4093], 16, [4093]) and found[5]["count"] == 3
    assert place(found[6]) == ("tile", [4, 8], 4, [120])
    assert place(found[7]) == ("own", [3], 4, [7])
    assert place(found[8]) == ("weights", [-1], 4, [9])
    assert "8 bytes from byte 4 of src, which is not aligned" in found[9]["description"]
    assert "work-item 13 gives tile the subscript 16" in found[10]["description"]


def test_only_undefined_arithmetic_that_reaches_an_output_is_a_cause(kernel):
    result = diagnose(kernel("""int unused = (int)(src[i] * 1e20f + 1e20f);
int never; int copy = never;
int4 share = (int4)(100) / (int4)(1, 2, i % 50, 4);
dst[i] = share.z + (i < 0 ? unused + copy : 0);"""), device="rusticl")
    found = by_line(result)
    assert verdict(result) == ("kernel", "division-by-zero")
    assert {line: (found[line]["cause"], found[line]["is_cause"]) for line in found} == {
        3: ("conversion", False), 4: ("uninitialised", False), 5: ("division-by-zero", True)}


def test_what_is_no_fault(kernel):
    """Lanes of one vector, the same value even if it is rounded to a half, a hash that wraps, and
    code that is never reached."""
    result = diagnose(kernel("""global int2 *pair = (global int2 *) dst + i / 2;
int hash = (src[i] + 1000003) * 1103515245;
if (i % 2) pair->y = hash; else pair->x = hash;
seen[0] = 1;
vstore_half(0.1f, 2, (global half *) seen);
vstore_half2_rtz((float2)(0.3f), 2, (global half *) seen);""", INTS + ", global int *seen",
                             before="void unused(global int *p) { int x; p[-1] = x / 0; } "))
    assert (verdict(result), result["kernel_check"]) == (("none",), "full")
    assert [(each["cause"], each["is_cause"]) for each in result["findings"]] == \
        [("signed-overflow", False)]


def test_halves_that_differ_race(kernel):
    source = kernel("vstore_half(0.1f * i, 0, dst);", "global half *dst")
    result = run(source, settings=["global=64"])
    assert [each["cause"] for each in result["findings"]] == ["race"]


@pytest.mark.parametrize("body, expected", [
    ("int next = src[i + 1];\ndst[i] = src[i] + (i < 4095 ? next : 0) + (l == 3 ? 0x10 : 0);",
     ("compiler", "driver")),
    ("int next = src[i + 1];\ndst[i] = src[i] + next + (i == 4095 ? 0x10 : 0);",
     ("kernel", "out-of-bounds")),
], ids=["stripes", "last-cell"])
def test_a_fault_takes_the_blame_only_for_what_it_reaches(kernel, body, expected):
    miscompiled = sabotage("none", old_text="? 0x10", new_text="? 0x70", platform="rusticl")
    result = diagnose(kernel(body, INTS), env=miscompiled, device="rusticl",
                      settings=["global=4096", "local=64", "src.shape=4096"])
    assert verdict(result) == expected, result
    assert [each["cause"] for each in result["findings"]] == ["out-of-bounds"]


def test_an_ignored_lane_past_the_end_does_not_divide_the_references(kernel):
    source = kernel("int4 pixel = vload4(0, src + 3 * i); dst[i] = pixel.x + pixel.z;", INTS)
    result = run(source, settings=["global=64", "src.type=int", "src.shape=192", "dst.shape=64"])
    assert (result["doubt"], result["cells_wrong"]) == (None, 0), result
    assert [each["cause"] for each in result["findings"]] == ["out-of-bounds"]


def test_oclgrind_runs_the_checks_where_no_other_driver_is_installed(kernel, tmp_path):
    alone = {"OCL_ICD_VENDORS": oclgrind(tmp_path / "log")["OCL_ICD_VENDORS"]}
    result = diagnose(kernel("dst[i] = 100 / i;", INTS), settings=["global=64"], env=alone,
                      device="oclgrind")
    assert verdict(result) == ("kernel", "division-by-zero"), result


def test_the_check_of_a_large_case_serves_as_its_reference(kernel):
    result = diagnose(kernel("if (i > 9) dst[i] = src[i];", INTS), settings=[".size=4096x2048"],
                      device="rusticl")
    assert (verdict(result), result["reference"], result["cells_unwritten"]) == \
        (("none",), "PoCL", 10)


def test_a_call_that_the_table_lacks_is_named(kernel):
    miscompiled = sabotage("none", old_text="+ 0x10", new_text="+ 0x70", platform="Portable")
    result = diagnose(kernel("dst[i] = __builtin_popcount(src[i]) + 0x10;", INTS), env=miscompiled)
    assert result["verdict"] == "inconclusive" and "__builtin_popcount" in result["message"]


def test_the_reference_device_holds_for_the_diagnosis(kernel):
    """It is the reference that is wrong here, and the device must not be blamed for that."""
    miscompiled = sabotage("none", old_text="+ 0x10", new_text="+ 0x70", platform="Portable")
    result = diagnose(kernel("dst[i] = src[i] + 0x10;", INTS), "--reference-device", "pocl",
                      env=miscompiled, device="rusticl")
    assert "reference-device" in [experiment["id"] for experiment in result["experiments"]]
    assert result["verdict"] == "inconclusive" and "reference device" in result["message"]


def test_patterns_name_the_work_items_of_any_kernel(kernel):
    result = run(kernel("dst[i] = src[i];", INTS), "--plant", "stripe",
                 settings=["global=4096", "local=16"])
    assert "work-items with id % 16 = 3" in result["pattern"]["description"]


def test_a_bit_that_flips_later_is_no_rounding():
    """The flip is well within the cell's freedom, but the device's choices never change."""
    case = CASES / "fma-cancel" / "case.sim"
    kernel_name = case.read_text().split()[1]
    flips = sabotage("flip", kernel=kernel_name, argument=2, byte=0, after=5, times=1,
                     platform="Portable")
    result = run(case, env=flips)
    assert (result["exit"], result["first_bad_frame"]) == (1, 6), result


@pytest.mark.parametrize("device, names, tests", [
    ("pocl", ["local-memory.cl", "image-read-2d.cl"], 7),
    ("rusticl", ["calls-struct.cl", "for-loop.cl"], 7),
])
def test_rewritten_kernels_give_the_plain_output(device, names, tests):
    [folder] = (ROOT / "build" / "piglit").glob("usr/lib/*/piglit/tests/cl/program/execute")
    programs = BUILD / "src"
    lines = subprocess.run(
        [BUILD / "tests" / "compare-rewritten", device, "run", *(folder / name for name in names)],
        env=environment({"FAULTLINE_WORKER": str(programs / "faultline-worker"),
                         "FAULTLINE_CLC": str(programs / "faultline-clc")}),
        capture_output=True, text=True, check=True).stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["same"] * tests, lines


def test_variables_that_are_set_in_time_and_functions_that_return(kernel):
    before = """typedef struct { int x, y; } Pair;
Pair *set(Pair *pair, int v) { pair->x = pair->y = v; return pair; }
int fill(int *row, int v) { row[0] = row[1] = v; return v; }
Pair choose(int v) { Pair pair = { v, 1 }; if (v > 3) return pair; else return *set(&pair, 2); }
bool is_odd(int v) { switch (v & 1) { case 0: return false; case 1: return true; } }
""".replace("\n", " ")
    result = diagnose(kernel("""int row[2] __attribute__((aligned(16))), sum = fill(row, src[i]);
float whole, part = modf(l / 4.0f, &whole);
Pair pair, *same = set(&pair, l);
for (int more[2], j = fill(more, 0); j < 2; j++) sum += more[j];
dst[i] = (sum ^ row[1] ^ same->y ^ choose(l).y ^ is_odd(l)) + (int)(whole + 4 * part) / 99;""",
                             INTS, before))
    assert (verdict(result), result["kernel_check"], result["findings"]) == (("none",), "full", [])


@pytest.mark.parametrize("body, line, words", [
    ("dst[i] = half_of(l);", 1, "work-item 0 leaves half_of() without a return value"),
    ("int sum = sum + 1;\ndst[i] = sum;", 3, "uses sum before it is set"),
    ("if (l > 9) goto end; int sum = 1;\nend: dst[i] = sum;", 4, "uses sum before it is set"),
    ("switch (l & 1) { case 0:; int sum = 1;\ncase 1: dst[i] = sum; }", 4, "uses sum before"),
], ids=["return", "own-initialiser", "goto", "switch"])
def test_values_that_are_never_given(kernel, body, line, words):
    result = diagnose(kernel(body, INTS, "int half_of(int v) { if (v > 0) return v / 2; } "))
    assert verdict(result) == ("kernel", "uninitialised"), result
    assert list(by_line(result)) == [line] and words in by_line(result)[line]["description"]


def test_either_zero_may_be_the_greater(kernel):
    """Whichever order PoCL prefers, one of the two differs from the other drivers."""
    other = sabotage("none", old_text="-fmax(a, b)", new_text="-fmax(b, a)", platform="Portable")
    source = kernel("""float a = copysign(0.0f, src[i] - 0.5f), b = -a, zero = -fmax(a, b);
dst[i] = l < 9 ? zero : signbit(zero);""")
    assert [run(source, env=env)["exit"] for env in (None, other)] == [0, 0]


def test_a_kernel_that_changes_its_input_is_told_so(kernel):
    result = diagnose(kernel("dst[i] = ++((global int *) src)[i];", INTS),
                      settings=["src.role=input"])
    assert verdict(result) == ("kernel", "logic") and "changes the input “src”" in str(result)


@pytest.mark.parametrize("body", [
    "dst[i] = exp(-src[i] * 110.0f) * 1e4f;",
    "float whole; dst[i] = fract(sin(src[i] * 78.233f) * 43758.5453f, &whole);",
], ids=["flushes-denormals", "has-another-sine"])
def test_a_run_allows_for_the_freedom_of_its_reference(kernel, body):
    """The launch is so long that Rusticl is asked before Oclgrind."""
    result = run(kernel(f"for (int j = 0; j < 16; j++) {{ {body} }}"), "--frames", 1,
                 settings=[".size=256x256"])
    assert result["status"] == "rounding" and "PoCL" not in result["reference"], result
