"""A user's own kernel, from every kind of file."""
import os
import subprocess

import numpy
import pytest
from PIL import Image
from product import CASES, ROOT, cli, make_locale, marked, run, sabotage

DOUBLE = """// Удваивает каждое число
__kernel void twice(__global const float *src, __global float *dst, int n)
{
    int i = get_global_id(0);
    if (i < n)
        dst[i] = 2.0f * src[i];
}
"""
CASE = """faultline-case 1
[case]
source: twice.cl
[buffer src]
type: float
shape: 4
role: input
contents: ramp 0.5 1   # né à 0,5
[buffer dst]
type: float
shape: 4
expected: values 1 3 5 7.0
[launch]
kernel: twice
global: 4
local: 2
argument: buffer src
argument: buffer dst
argument: int 4
"""
SIM = ("twice.cl\ntwice\n4 1 1\n2 1 1\n"
       "<size=16 range=0.5:1:3.5>\n<size=16 fill=0 dump>\n<size=4> 4\n")
PIGLIT = """/*!
[config]
kernel_name: twice
global_size: 2 0 0
[test]
name: right
arg_in: 0 buffer float[2] 0.5 -1
arg_out: 1 buffer float[2] 1 -2
arg_in: 2 int 2
[test]
name: wrong
arg_in: 0 buffer float[2] repeat 1
arg_out: 1 buffer float[2] 2 5 tolerance 0.001
arg_in: 2 int 2
!*/
""" + DOUBLE


@pytest.fixture
def write(tmp_path):
    folder = tmp_path / "мои ядра & more"
    folder.mkdir()

    def save(name, contents):
        (folder / name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return folder / name

    save("twice.cl", DOUBLE)
    return save


def once(path, *arguments, **options):
    return run(path, "--frames", 1, *arguments, **options)


def test_a_bare_kernel_runs_with_no_typing(write):
    result = run(write("twice.cl", DOUBLE))
    assert (result["status"], result["cells_checked"]) == ("match", 10 * 4096)
    assert "Oclgrind" in result["reference"]
    assert once(write("twice.cl", DOUBLE), "--size", "128x3")["cells_checked"] == 384


def test_typedefs_structs_vectors_and_includes(write):
    write("types.h", "typedef float real;\ntypedef struct { int a; short b; } pair;\n")
    result = once(write("k.cl", """#include "types.h"
        __kernel void k(__global const pair *pairs, __global const float3 *v, __global real *out,
                        real gain, pair extra, __local int *tile)
        {
            size_t i = get_global_id(0);
            tile[get_local_id(0)] = pairs[i].b + extra.a;
            out[i] = v[i].z * gain;
            if (i == 7)
                printf("gain %.1f\\n", gain);
        }"""))
    assert (result["status"], result["printed"]) == ("match", "gain 0.5\n")


def guess(source, *arguments, **options):
    """The case that is made up for a kernel."""
    saved = source.with_suffix(".case")
    result = once(source, "--save", saved, *arguments, **options)
    assert result["status"] == "match", result
    return saved.read_text()


def test_guesses_follow_macros_and_helpers(write):
    case = guess(write("k.cl", """#define AT(p) p[cell(width)]
        int cell(int width) { return get_global_id(1) * width + get_global_id(0); }
        void put(global float *to, float value) { *to = value; }
        void count(global int *total) { atomic_inc(total); }
        kernel void k(global float *a, global float *b, global int *c, int width) {
            put(&AT(b), AT(a));
            count(c);
        }"""))
    a, b, c = case.split("[buffer ")[1:]
    assert "global: 64 x 64" in case
    assert "role: input" in a and "contents: random" not in b and "contents: constant 0" in c


def test_only_what_the_kernel_reaches_counts(write):
    source = write("k.cl", """kernel void k(global int *o) { o[get_global_id(0)] = 1; }
        void wait(void) { barrier(CLK_LOCAL_MEM_FENCE); }""")
    case = guess(source, "--size", "67x3")
    assert "global: 201\n" in case and "local:" not in case


def test_guesses_follow_the_macros_of_the_device(write):
    case = guess(write("k.cl", """kernel void k(global int *a, global int *b) {
        #ifdef POCL_DEVICE_ADDRESS_BITS
            b[get_global_id(0)] = a[0];
        #else
            b[get_global_id(0)] = a[0] + 0 * get_global_id(1);
        #endif
        }"""))
    assert "global: 4096\n" in case


def test_a_kernel_opens_without_the_parser(write):
    case = guess(write("twice.cl", DOUBLE), env={"FAULTLINE_CLC": "/none"})
    assert case.count("contents: random") == 2


def test_pragma_once_in_a_comment_is_no_guard(write):
    write("once.h", "/* a */ #  pragma once // b\nint one(void) { return 1; }\n")
    write("again.h", "// no #pragma once\n+ one()\n")
    case = guess(write("k.cl", '''#include "once.h"
        #include "once.h"
        kernel void k(global int *o) { o[get_global_id(0)] = 0
        #include "again.h"
        #include "again.h"
        ; }'''), "--set", "o.expected=constant 2")
    assert "expected: constant 2" in case


def test_lines_are_counted_past_an_include_in_a_skipped_branch(write):
    write("unused.h", "\n" * 20)
    case = guess(write("k.cl", """kernel void k(global int *o) {
        #if 0
        #  include "unused.h"
        #  endif
        o[get_global_id(0)] = __LINE__; }"""), "--set", "o.expected=constant 5")
    assert "expected: constant 5" in case


def test_a_driver_that_cannot_describe_kernels_still_runs_them(write):
    source = write("k.cl", """kernel void idle(void) {}
        kernel void k(read_only image2d_t photo, global float4 *out, float gain) {
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            out[at.y * get_global_size(0) + at.x] = gain * read_imagef(photo, at);
        }""")
    result = once(source, settings=["kernel=k", "gain=2"],
                  env={**sabotage("none"), "PRETEND_PTXAS": "1"})
    assert (result["status"], result["cells_checked"]) == ("match", 64 * 64)


def test_a_sim_file_cannot_give_an_image(write):
    write("k.cl", "kernel void k(read_only image2d_t photo, global int *o) {}")
    result = once(write("k.sim", "k.cl\nk\n1 1 1\n1 1 1\n<size=4 fill=0>\n<size=4 fill=0>\n"))
    assert result["status"] == "unsupported" and "photo" in result["message"]


def test_unwritten_cells_are_neither_wrong_nor_checked(write):
    half = once(write("twice.cl", DOUBLE), settings=["dst.shape=4096", "n=1000"])
    assert (half["status"], half["cells_checked"], half["cells_unwritten"]) == ("match", 1000, 3096)
    assert once(write("twice.cl", DOUBLE), settings=["n=0"])["status"] == "unverified"


@pytest.mark.parametrize("device", ["pocl", "rusticl"])
def test_a_stray_write_shows(device, tmp_path):
    result = once(CASES / "padded-launch" / "case.sim", "--view", "diff", "--snapshot",
                  tmp_path / "diff.bmp", device=device)
    assert (result["status"], result["cells_wrong"]) == ("mismatch", 24)
    assert "index 1000" in result["pattern"]["description"]
    assert marked(tmp_path / "diff.bmp")[-1].sum() == 24


def test_a_small_difference_is_not_called_a_fault():
    path = CASES / "fma-cancel" / "case.sim"
    assert once(path)["status"] == "rounding"
    assert once(path, env={"FAULTLINE_CLC": "/none"})["status"] == "differs"
    assert once(path, settings=["tolerance=0.01 relative"])["status"] == "rounding"
    assert once(path, settings=["tolerance=1 ulp"])["status"] == "mismatch"


def test_a_driver_cannot_vouch_for_itself(write):
    alone = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd", "FAULTLINE_OCLGRIND_ICD": "/none"}
    assert once(write("twice.cl", DOUBLE), env=alone)["status"] == "unverified"
    assert once(write("a.case", CASE), env=alone)["status"] == "match"


def test_a_twin_or_a_second_device_is_the_reference():
    folder = CASES / "row-pitch"
    assert once(folder / "case.sim", "--reference", folder / "fixed.sim")["status"] == "mismatch"
    assert once(folder / "case.sim", "--reference", folder / "fixed.cl")["status"] == "mismatch"
    result = once(folder / "case.sim", "--reference-device", "rusticl")
    assert result["status"] == "match" and "llvmpipe" in result["reference"]
    assert once(folder / "case.sim", "--reference-device", "pocl")["status"] == "unverified"


@pytest.mark.parametrize("name, status", [
    ("life", "match"), ("missing-barrier", "mismatch"),
    ("other-digits", "rounding"), ("past-the-end", "mismatch"), ("unwritten-input", "mismatch")])
def test_the_examples_are_what_they_say(name, status):
    assert run(ROOT / "data" / "examples" / f"{name}.case", "--frames", 3)["status"] == status


def test_the_example_whose_race_need_not_show():
    result = run(ROOT / "data" / "examples" / "life-in-place.case", command="diagnose")
    assert (result["verdict"], result["causes"][0]) == ("kernel", "race")


def test_a_simulation_moves_on(tmp_path):
    run(ROOT / "data" / "examples" / "life.case", "--frames", 3, "--sequence", tmp_path)
    assert len({path.read_bytes() for path in tmp_path.glob("*.bmp")}) == 3


def test_every_test_of_a_file_runs(write):
    result = once(write("two.cl", PIGLIT))
    assert [test["status"] for test in result["tests"]] == ["match", "mismatch"]
    assert (result["status"], result["cells_wrong"]) == ("mismatch", 1)
    assert once(write("two.cl", PIGLIT), settings=["test=1"])["status"] == "match"


def test_piglit_asks_for_local_memory_with_a_null_buffer(write):
    assert once(write("a.program_test", """[config]
        kernel_name: k
        [test]
        arg_out: 0 buffer int[1] 5
        arg_in: 1 buffer int[64] NULL
        [program source]
        kernel void k(global int *o, local int *t) { t[63] = 5; *o = t[63]; }
        """))["status"] == "match"


@pytest.mark.parametrize("kind", ["npy", "big-endian npy", "png", "bmp", "raw"])
def test_data_files(write, kind):
    values = numpy.arange(24, dtype=numpy.uint8).reshape(3, 8) * 10
    path = write("data." + kind.split()[-1], values.astype("<f4").tobytes())
    if kind.endswith("npy"):
        numpy.save(path, numpy.asfortranarray(values.astype(">f8")) if " " in kind else values)
    elif kind != "raw":
        Image.fromarray(values).save(path)
        values = values / 255
    numpy.save(write("twice.npy", b""), 2 * values.astype("f4"))
    result = once(path.with_name("twice.cl"), cwd=path.parent, settings=[
        "local=auto", f"src=file {path.name}", "dst.expected=file twice.npy", "tolerance=1 ulp"])
    assert (result["exit"], result["cells_checked"]) == (0, 24), result["message"]


def test_a_saved_case_runs_alike_from_elsewhere(tmp_path):
    first = once(CASES / "pocl-tree-reduce" / "case.sim", "--save", tmp_path / "saved.case")
    again = once("saved.case", cwd=tmp_path)
    for result in first, again:
        cell = result["wrong_cells"][0]
        assert (result["status"], cell["actual"], cell["expected"]) == ("mismatch", "126", "246")
    assert again["wrong_cells"] == first["wrong_cells"]


def test_a_version_1_case_opens():
    result = once(ROOT / "tests" / "released" / "case-1" / "blend.case")
    assert (result["status"], result["cells_checked"], result["name"]) == ("match", 8, "Blend #1")


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252", "replace"),
    "tabs, no final newline": lambda text: text.replace(" ", "\t").rstrip().encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_as_people_save_them(write, form):
    write("twice.cl", SAVED_AS[form](DOUBLE))
    for name, text, wrong in ("a.case", CASE, 0), ("a.sim", SIM, 0), ("a.cl", PIGLIT, 1):
        result = once(write(name, SAVED_AS[form](text)))
        assert (result["cells_checked"], result["cells_wrong"]) == (4, wrong), result["message"]


def test_letter_case_and_a_decimal_comma_locale(write):
    shouted = CASE.replace("[buffer", "[Buffer").replace("type: float", "TYPE: Float")
    assert cli("run", write("A.CASE", shouted.replace("ramp", "RAMP")), "--device", "pocl",
               "--save", saved := write("b.case", ""), env=make_locale("de_DE")).returncode == 0
    assert once(saved)["status"] == "match"


@pytest.mark.parametrize("old, new, line, words", [
    ("local: 2", "local: 3", 13, "does not divide"),
    ("local: 2", "dimensions: 2", 13, "number of dimensions is 2"),
    ("argument: int 4", "argument: long 4", 13, "4 bytes, but is given 8"),
    ("argument: int 4", "", 13, "takes 3"),
    ("argument: int 4", "argument: int four", 19, "four"),
    ("kernel: twice", "kernel: thrice", 13, "thrice"),
    ("shape: 4\nrole", "shape: 99999999999\nrole", 6, "limit"),
    ("1 3 5 7.0", "1 3 5", 12, "3 values"),
    ("1 3 5 7.0", "1 3 5 7,5", 12, "7,5"),
    ("ramp 0.5 1", "file lost.npy", 8, "lost.npy"),
    ("role:", "roll:", 7, "roll"),
    ("faultline-case 1", "faultline-case 99", 1, "newer"),
])
def test_bad_input_names_file_line_and_cause(write, old, new, line, words):
    result = once(write("bad.case", CASE.replace(old, new)))
    assert result["exit"] == 2
    assert f"bad.case:{line}: " in result["message"] and words in result["message"]


def test_more_bad_input(write):
    broken = once(write("k.cl", DOUBLE.replace("2.0f", "oops")))
    assert broken["exit"] == 2 and "k.cl:6:" in broken["message"]
    greedy = once(write("k.cl", "kernel void k(global int *o, local int *t) { *o = *t = 1; }"),
                  settings=["t=2000000000"])
    assert greedy["exit"] == 2 and "local memory" in greedy["message"]
    os.truncate(huge := write("huge.cl", ""), 1 << 34)
    assert "limit" in once(huge)["message"]


def test_an_endless_kernel_is_reported_while_it_runs():
    process = cli("run", CASES / "overflow-loop" / "case.sim", "--device", "pocl", "--timeout", 5)
    assert process.returncode == 3
    assert "Still running kernel “growth_steps” on 64 work-items" in process.stderr


@pytest.mark.fuzz
def test_the_readers_survive_fuzzing():
    process = subprocess.run([ROOT / "build-aux" / "fuzz"], capture_output=True, text=True,
                             check=False)
    assert process.returncode == 0, process.stdout + process.stderr
    assert process.stdout.count("Done 1500 runs") == len(list(ROOT.glob("tests/fuzz/fuzz-*.c")))
