"""Buffers that a case states in plainer terms than its kernel uses, such as OpenCV's bytes."""
import struct
import subprocess
import zipfile

import pytest
from product import cli_json, diagnose, run

CASE = """faultline-case 1
[buffer dst]
type: {type}
shape: {shape}
{keys}
{launches}
[source]
#define ROW(type) ((global type *) (dst + 64 * get_global_id(1)))
#define X get_global_id(0)
void put(global uchar *to, float value) {{ *(global float *) to = value; }}
kernel void bytes(global uchar *dst) {{ dst[0] = 1; }}
kernel void idle(global uchar *dst) {{}}
kernel void k(global uchar *dst) {{ {body}; }}
"""
LAUNCH = "[launch]\nkernel: {}\nglobal: 2 x 4\nargument: buffer dst\n"
FLOATS = "ROW(float)[X] = 1.5f"


@pytest.fixture
def case(tmp_path):
    def write(body=FLOATS, keys="", shape="64 x 4", cell="uchar", kernels=("k",), name="a.case"):
        launches = "".join(map(LAUNCH.format, kernels))
        (tmp_path / name).write_text(
            CASE.format(type=cell, shape=shape, keys=keys, launches=launches, body=body))
        return tmp_path / name

    return write


def count_cells(path, *arguments):
    result = run(path, "--frames", 1, *arguments)
    assert result["status"] == "match", result
    return result["cells_checked"] + result["cells_unwritten"]


def values(data):
    return "values " + " ".join(map(str, data))


@pytest.mark.parametrize("body, cells", [
    ("put(dst + 64 * get_global_id(1) + 4 * X, 2)", 64),
    ("global float *row = ROW(float); row[X] = 2", 64),
    ("vstore4((float4) 2, X, ROW(float))", 64),
    ("ROW(double)[X] = 2", 32),
    ("vstore_half(2.0f, X, ROW(half))", 128),
    ("ROW(int)[X] = 2.5f", 256),
    ("ROW(float)[X] = 2; ROW(uchar)[8 + X] = 1", 256),
])
def test_the_stores_choose_the_type(case, body, cells):
    assert count_cells(case(body)) == cells


@pytest.mark.parametrize("changes, cells", [
    ({"shape": "2 x 128"}, 64),
    ({"shape": "16 x 4", "cell": "char4"}, 64),
    ({"shape": "257"}, 257),
    ({"keys": "tolerance: 1 ulp"}, 256),
    ({"kernels": ["idle", "k"]}, 64),
    ({"kernels": ["k", "bytes"]}, 256),
])
def test_the_case_has_its_say(case, changes, cells):
    assert count_cells(case(**changes)) == cells


def test_a_last_digit_is_no_fault(case):
    row = struct.pack("<2f56x", 1.5, 1.5 - 2 ** -23)
    result = run(case(keys=f"contents: constant 0\nexpected: {values(4 * row)}"), "--frames", 1)
    assert (result["status"], result["cells_wrong"]) == ("differs", 4)


def test_the_poison_of_bytes_can_be_expected(case):
    row = struct.pack("<2f", 1.5, 1.5) + b"\xad" * 56
    assert count_cells(case(keys=f"expected: {values(4 * row)}")) == 256


def test_a_twin_may_store_another_type(case):
    floats, bits = case(), case("ROW(int)[X] = as_int(1.5f)", name="b.case")
    assert count_cells(floats, "--reference", bits) == 256
    assert count_cells(bits, "--reference", floats) == 256


def test_a_correct_kernel_is_not_blamed(case):
    assert diagnose(case())["verdict"] == "none"


def test_the_report_reopens_and_runs(case, tmp_path):
    first = run(case(), "--frames", 1, "--plant", "stripe", "--report", tmp_path / "r.zip")
    assert first["status"] == "mismatch"
    with zipfile.ZipFile(tmp_path / "r.zip") as archive:
        archive.extractall(tmp_path)
    assert "type: float\nshape: 16 x 4\n" in (tmp_path / "case.case").read_text()
    assert cli_json("show", tmp_path / "r.zip")["status"] == "mismatch"
    assert run(tmp_path / "r.zip", "--frames", 1)["status"] == "mismatch"
    subprocess.run(["cc", "repro.c", "-o", "repro", "-lOpenCL"], cwd=tmp_path, check=True)
    assert subprocess.run(["./repro"], cwd=tmp_path, check=False).returncode == 1


PADDED = """faultline-case 1
[buffer dst]
type: {}
shape: {}
[launch]
kernel: k
global: 16
argument: buffer dst
[source]
typedef struct {{ char tag; int count; }} Entry;
kernel void k(global {} *dst) {{ int i = get_global_id(0); {}; }}
"""
ENTRY = "Entry entry; entry.tag = 1; entry.count = i; dst[i] = entry"


@pytest.mark.parametrize("stated, shape, declared, body", [
    ("float", 64, "float3", "dst[i] = (float3)(i, 1, 2) * (i + 1)"),
    ("float4", 16, "float3", "dst[i] = (float3)(i, 1, 2) * (i + 1)"),
    ("uchar", 128, "Entry", ENTRY),
    ("int", 32, "Entry", ENTRY),
])
def test_padding_is_not_compared(stated, shape, declared, body, tmp_path):
    path = tmp_path / "padded.case"
    path.write_text(PADDED.format(stated, shape, declared, body))
    assert count_cells(path) == 16
