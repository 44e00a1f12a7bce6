"""A structured NumPy array as the contents of a buffer of structs."""
import numpy
import pytest
from product import cli, run

ON_DEVICE = numpy.dtype({"names": ["shape", "place", "mass"], "formats": ["i2", "3f4", "f4"],
                         "offsets": [0, 16, 32], "itemsize": 48})


def write_case(folder, arrays, expected):
    (folder / "expected.raw").write_bytes(expected)
    text = ("faultline-case 3\n[struct body]\nsize: 48\nfield: short shape at 0\n"
            "field: float3 place at 16\nfield: float mass at 32\n")
    for i, array in enumerate(arrays):
        numpy.save(folder / f"{i}.npy", array)
        text += (f"[buffer b{i}]\nrole: output\ntype: struct body\ncontents: file {i}.npy\n"
                 f"expected: file expected.raw\n[launch]\nkernel: k\nglobal: 1\n"
                 f"argument: buffer b{i}\n")
    (folder / "a.case").write_text(
        text + "[source]\nkernel void k (volatile global uchar *p) { *p = *p; }\n")
    return folder / "a.case"


def test_records_reach_their_fields_in_any_layout(tmp_path):
    bodies = numpy.zeros((2, 3), ON_DEVICE)
    bodies["shape"] = numpy.arange(6).reshape(2, 3) - 2
    bodies["place"] = numpy.arange(18).reshape(2, 3, 3) / 4
    bodies["mass"] = bodies["shape"] * 1.5
    packed = bodies.astype([("shape", "i2"), ("place", "3f4"), ("mass", "f4")])
    wider = bodies.astype([("descr", "i8"), ("fortran_order", "3f8"), ("it's", "f8")])
    with_padding = numpy.zeros((2, 3), [("shape", "i2"), ("place", "4f4"), ("mass", "f4")])
    with_padding["shape"], with_padding["mass"] = bodies["shape"], bodies["mass"]
    with_padding["place"][..., :3] = bodies["place"]
    arrays = [bodies, packed, wider, with_padding, numpy.asfortranarray(packed)]
    result = run(write_case(tmp_path, arrays, bodies.tobytes()), "--frames", 1)
    assert (result["status"], result["cells_checked"]) == ("match", 6 * len(arrays))


@pytest.mark.parametrize("fields, value, words", [
    ([("mass", "f4"), ("place", "3f4"), ("shape", "i2")], 0, "“float mass” where the struct has"),
    ([("a", "i2"), ("b", "2f4"), ("c", "f4")], 0, "“float2 b” where"),
    ([("a", "i2"), ("b", "3f4")], 0, "Fields in the array: 2."),
    ([("a", "f4"), ("b", "3f4"), ("c", "f4")], 0.5, "0.5 in the field “a”, which is no short"),
    ([("a", ">i2"), ("b", "3f4"), ("c", "f4")], 0, "big-endian"),
    ([("a", "i2"), ("b", "f4, f4, f4"), ("c", "f4")], 0, "fields inside fields"),
    ([("a", "i2"), ("b", "5000f4"), ("c", "f4")], 0, "more than 4096 bytes"),
])
def test_records_that_do_not_fit_are_refused(tmp_path, fields, value, words):
    case = write_case(tmp_path, [numpy.full(2, value, fields)], bytes(96))
    process = cli("run", case, "--frames", 1)
    assert process.returncode == 2 and words in process.stderr + process.stdout
