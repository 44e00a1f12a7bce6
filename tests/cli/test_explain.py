"""The story of a cell: its writer, its steps on both sides, and what they lead to."""
import struct
from fractions import Fraction

import pytest
from product import ROOT, cli, run, sabotage
from workloads import SCENARIOS

KERNELS = ROOT / "tests" / "kernels"
TRACE = ROOT / "tests" / "released" / "trace-1.trace"


def explain(subject, *arguments, **options):
    return run(subject, *arguments, command="explain", **options)


def values(story, name, side="cpu"):
    return [step[side] for step in story["steps"] if step["name"] == name and not step["folded"]]


def write_case(folder, source, *launches, kind="int"):
    """`a` holds 0 to 63, `b` is scratch, and `out` the output. Each kernel takes all three."""
    text = "faultline-case 1\n"
    for name, role, contents in (("a", "input", "ramp 0 1"), ("b", "scratch", "constant 0"),
                                 ("out", "output", "unwritten")):
        text += f"[buffer {name}]\ntype: {kind}\nshape: 64\nrole: {role}\ncontents: {contents}\n"
    for kernel in launches or ["k"]:
        text += (f"[launch]\nkernel: {kernel}\nglobal: 64\nlocal: 16\n"
                 "argument: buffer a\nargument: buffer b\nargument: buffer out\n")
    parameters = f"global const {kind} *a, global {kind} *b, global {kind} *out"
    path = folder / "k.case"
    path.write_text(f"{text}[source]\n{source.replace('ALL', parameters)}")
    return path


def test_a_halo_that_is_not_filled():
    story = explain(KERNELS / "bare" / "halo.cl", "--cell", "15,3")
    cause = story["cause"]
    assert (story["writer"]["work_item"], story["writer"]["line"]) == ([15, 3], 22)
    assert (cause["line"], cause["name"], cause["writer"]) == (21, "tile[3][17]", None)
    assert cause["finding"]["cause"] == "uninitialised"
    assert "The loop at line 13 fills “tile”" in story["conclusions"][1]
    assert values(story, "x0") == ["-1"] and story["status"] == "unverified"


def test_a_reduction_without_barriers_and_the_writer_of_its_element():
    case = KERNELS / "bare" / "reduce.cl"
    cause = explain(case)["cause"]
    assert (cause["line"], cause["finding"]["cause"]) == (7, "race")

    text = cli("explain", case, "--device", "pocl", "--follow", cause["number"]).stdout
    assert "Work-item 0 writes partial[0] at line 9." in text
    assert "Work-item 16 writes scratch[16] at line 4." in text


def test_a_conversion_that_does_not_fit():
    story = explain(KERNELS / "sepia.case")
    [pixel] = values(story, "q")
    assert max(map(float, pixel.strip("()").split(","))) >= 256
    assert (story["cause"]["line"], story["cause"]["finding"]["cause"]) == (10, "conversion")


def test_the_fused_product_of_a_printed_value():
    story = explain(KERNELS / "bare" / "printed.cl")
    a, b, c, d = (float(values(story, name, "device")[0])
                  for name in ("cos(north)", "sin(south)", "sin(north)", "cos(south)"))
    step = story["first_difference"]
    assert float(step["cpu"]) == a * b - c * d
    assert float(step["device"]) == float(Fraction(a) * Fraction(b) - Fraction(c * d))
    assert (step["line"], step["fused"]) == (7, "cos(north) * sin(south)")


def test_steps_of_every_kind_have_their_values_and_long_loops_fold(tmp_path):
    case = write_case(tmp_path, """typedef struct { int low, high; } Pair;
int twice(int v) { return 2 * v; }
kernel void k(ALL)
{ const int n = 2; int own[n] = { 0, 0 }, i = get_global_id(0), sum = 0, j = 0;
  local int tile[2][8];
  Pair pair = { i, twice(twice(i)) };
  tile[i % 16 / 8][i % 8] = a[i]; barrier(CLK_LOCAL_MEM_FENCE);
  for (int r = 0; r < 1000; r++) sum += r;
  do own[j] = j++ + 1; while (0);
  switch (i & 1) { case n - 1: sum -= tile[0][1]; break; default: sum = 0; }
  if (sum > 0) for (;;) break; else sum = -1;
  out[i] = sum + pair.high + vload2(0, a + 4).y; }
""")
    story = explain(case, "--cell", "19")
    assert story["first_difference"] is None and story["watch_effect"] == "none"
    assert all(step["device"] == step["cpu"] for step in story["steps"])
    assert values(story, "sum") == ["0", "0", str(sum(range(1000)) - 17)]
    assert (values(story, "j"), values(story, "i & 1")) == (["0", "1"], ["1"])
    assert values(story, "pair.high") == ["76"] and values(story, "a[4]") == ["(4, 5)"]
    assert values(story, "out[19]") == [story["cell"]["device"]] == [str(499483 + 76 + 5)]
    assert [(step["name"], step["folded"]) for step in story["steps"] if step["folded"]] == \
        [("twice", 1), ("twice", 1), ("r", 999)]
    [load] = [step for step in story["steps"] if step["name"] == "tile[0][1]"]
    assert (load["writer"]["work_item"], load["writer"]["line"]) == ([17], 7)
    [load] = [step for step in story["steps"] if step["name"] == "a[19]"]
    assert load["cell"] == {"buffer": "a", "x": 19, "y": 0}


def test_a_nan_is_followed_into_the_launch_where_it_arose(tmp_path):
    case = write_case(tmp_path, """kernel void first(ALL)
{ int i = get_global_id(0);
  b[i] = 1 + sqrt(a[i] - 8); }
kernel void second(ALL)
{ int i = get_global_id(0);
  out[i] = 2 * b[63 - i]; }
""", "first", "second", kind="float")
    story = explain(case, "--cell", "60")
    [source] = story["followed"]
    assert (story["first_nan"]["name"], story["writer"]["kernel"]) == ("b[3]", "second")
    assert (source["writer"]["work_item"], source["writer"]["kernel"]) == ([3], "first")
    assert (source["first_nan"]["line"], source["first_nan"]["name"]) == (3, "sqrt(a[i] - 8)")


MISCOMPILED = """kernel void k(ALL)
{ int i = get_global_id(0), n = 0;
  for (int j = 0; j < 40; j++)
    n += j == 25 ? abs(a[i]-50) : 1;
  out[i] = n; }
"""


def miscompile(old, new):
    return sabotage("none", platform="rusticl", old_text=old, new_text=new)


def test_the_first_difference_is_unfolded(tmp_path):
    env = {**sabotage("none", platform="rusticl"), "PRETEND_PRELUDE": "#define abs(x) ((uint) (x))"}
    story = explain(write_case(tmp_path, MISCOMPILED), "--cell", "3", device="rusticl", env=env)
    step = story["first_difference"]
    assert (step["line"], step["device"], step["cpu"]) == (4, str(2 ** 32 - 47), "47")
    assert values(story, "j") == ["25"] and story["watch_effect"] == "none"


def test_a_fault_that_watching_cures(tmp_path):
    story = explain(write_case(tmp_path, MISCOMPILED), "--cell", "3", device="rusticl",
                    env=miscompile("a[i]-50", "a[i]-51"))
    assert (story["cell"]["device"], story["cell"]["cpu"]) == ("87", "86")
    assert story["watch_effect"] == "changes" and "printf" in story["conclusions"][0]


def test_a_scenario_with_a_planted_fault():
    story = explain("matmul", "--size", "32x32", "--plant", "stripe")
    [stored] = [step for step in story["steps"]
                if step["kind"] == "store" and step["name"].startswith("product")]
    assert story["writer"]["file"] == "matmul.cl" and story["exit"] == 1
    assert stored["device"] == story["cell"]["cpu"] != story["cell"]["device"]
    assert "planted" in story["conclusions"][-1]


def test_a_launch_of_a_trace():
    story = explain(TRACE, "--launch", 1, "--cell", "5")
    assert story["launch"] == 1 and story["writer"]["work_item"] == [5]
    assert story["steps"][-1]["cpu"] == story["cell"]["device"] == "10"


@pytest.mark.slow
def test_an_overflow_and_an_unset_variable(tmp_path):
    assert "does not fit its type" in explain(KERNELS / "hash-overflow.case")["conclusions"][1]
    case = write_case(tmp_path, """kernel void k(ALL)
{ int i = get_global_id(0), sum;
  sum += a[i];
  out[i] = sum; }
""")
    cause = explain(case, "--cell", "1")["cause"]
    assert (cause["line"], cause["name"], cause["finding"]["cause"]) == (3, "sum", "uninitialised")


@pytest.mark.slow
def test_more_steps_than_the_log_holds(tmp_path):
    case = write_case(tmp_path, """kernel void k(ALL)
{ int i = get_global_id(0), sum = 0;
  for (int j = 0; j < 300000; j++) sum += a[j & 63];
  out[i] = sum; }
""")
    story = explain(case, "--cell", "1")
    assert story["is_cut"] and story["first_difference"] is None
    assert story["steps"][-1]["device"] == str(sum(j & 63 for j in range(300000)))


@pytest.mark.slow
def test_an_image_leads_to_its_pixel(tmp_path):
    source = tmp_path / "k.cl"
    source.write_text("""kernel void k(read_only image2d_t src, write_only image2d_t dst)
{ int2 at = (int2) (get_global_id(0), get_global_id(1));
  write_imagef(dst, at, read_imagef(src, at / 2) / 4); }
""")
    story = explain(source, "--cell", "9,7")
    load, store = (step for step in story["steps"] if step["cell"])
    assert (load["name"], store["name"]) == ("src(4, 3)", "dst(9, 7)")
    loaded, stored = (struct.pack("f", float(step["device"].strip("(").split(",")[0]) * factor)
                      for step, factor in ((load, 1), (store, 4)))
    assert loaded == stored != bytes(4)


@pytest.mark.parametrize("arguments, words", [
    (("--cell", "1,x"), "a column and a row"), (("--cell", ""), "a column and a row"),
    (("--follow", "0"), "--follow"), (("--snapshot", "s.bmp"), "--snapshot"),
    (("--cell", "32,0"), "32×32 cells"), (("--buffer", "none"), "The outputs are: ")])
def test_bad_requests(arguments, words):
    result = explain("matmul", "--size", "32x32", "--frames", 1, *arguments)
    assert result["exit"] == 2 and words in result["message"]


@pytest.mark.slow
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_no_sound_scenario_has_a_fault_in_its_story(scenario):
    story = explain(scenario, "--size", "64x64", "--frames", 2, "--cell", 40)
    assert {step["finding"] is None for step in story["steps"]} == {True}
    assert story["watch_effect"] == "none" and story["writer"]["file"] == f"{scenario}.cl"
