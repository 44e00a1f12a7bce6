"""Input at and beyond the limits runs, or is refused in words; it never aborts."""
import pytest
from product import diagnose, run, sabotage

FILL = "kernel void k(global float *out) { out[get_global_id(0)] = 1.0f; }\n"


def taking(count):
    parameters = ", ".join(f"global char *b{i}" for i in range(count))
    return f"kernel void k({parameters}) {{ b0[0] = 1; }}\n"


def unused_buffers(count):
    buffers = "".join(f"[buffer u{i}]\ntype: int\nshape: 1\n" for i in range(count))
    return f"faultline-case 1\n{buffers}[source]\n{FILL}"


@pytest.mark.parametrize("sizes", ["8, 1, 2", "N / 2, (1), 1 << 1"])
def test_a_required_group_with_more_dimensions_than_the_kernel_uses(sizes, tmp_path):
    (tmp_path / "k.cl").write_text(
        f"#define N 6\n__attribute__((reqd_work_group_size({sizes})))\n{FILL}")
    assert run(tmp_path / "k.cl", "--frames", 1)["status"] == "match"


TOO_MUCH = {
    "buffers.cl": (taking(257), "up to 256"),
    "unused.case": (unused_buffers(256), "up to 256 buffers"),
    "buffers.sim": ("many.cl k 1 1 1 1 1 1\n" + "<size=1 fill=0>\n" * 257, "up to 256"),
    "bytes.sim": ("many.cl k 1 1 1 1 1 1\n" + "<size=1073741824 noinit>\n" * 4 +
                  "<size=1073741824 fill=0>\n" * 253, "larger than the limit"),
    "empty.sim": ("many.cl k 1 1 1 1 1 1\n<size=0 fill=0>\n", "size"),
    "buffers.program_test": ("[config]\n[test]\n" + "".join(
        f"arg_out: {i} buffer char[1] 0\n" for i in range(257)), "arg_out"),
    "tests.cl": ("/*!\n[config]\n" + "[test]\n" * 4000 + "!*/\n" + " " * (4 << 20) + FILL,
                 "too many tests"),
    "struct.cl": ("typedef struct { char c[5000]; } big;\n"
                  "kernel void k(global int *o, big v) { *o = 1; }", "“v”, of type big"),
    "group.cl": (f"__attribute__((reqd_work_group_size(65536, 1, 65536)))\n{FILL}", "too large"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_too_much_is_refused(name, tmp_path):
    text, words = TOO_MUCH[name]
    (tmp_path / "many.cl").write_text(taking(257))
    (tmp_path / name).write_text(text)
    result = run(tmp_path / name, "--frames", 1)
    assert result["exit"] == 2 and words in result["message"]


def test_a_reference_with_buffers_but_no_launch(tmp_path):
    (tmp_path / "k.cl").write_text(FILL)
    (tmp_path / "twin.case").write_text(unused_buffers(256))
    result = run(tmp_path / "k.cl", "--frames", 1, "--reference", tmp_path / "twin.case")
    assert result["status"] == "match"


def test_a_driver_that_fails_before_the_case_is_found_to_have_no_output(tmp_path):
    (tmp_path / "k.case").write_text(
        "faultline-case 1\n[launch]\nkernel: k\nglobal: 1\n[source]\nkernel void k(void) {}\n")
    result = diagnose(tmp_path / "k.case", "--timeout", 2,
                      env=sabotage("hang-build", platform="Portable"))
    assert result["exit"] == 2 and "No buffer is an output" in result["message"]
