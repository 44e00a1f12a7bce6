"""A struct's layout comes from the device, whatever libclang or a case file believes."""
import struct

import pytest
from product import run

SOURCE = """
typedef struct { float3 at; char tag; float mass; EXTRA } Body;
kernel void k (global Body *one)
{
  for (int i = 0; i < sizeof *one; i++)
    ((global char *) one)[i] = 99;
  one->at = 1;
  one->tag = 7;
  one->mass = 2;
}
"""
ONLY_ON_POCL = "\n#ifdef POCL_DEVICE_ADDRESS_BITS\nshort more;\n#endif\n"
FIELDS = ["float3 at at 0", "char tag at 16", "float mass at 20"]


@pytest.fixture
def once(tmp_path):
    """The expected padding is zeros, which is not what the kernel leaves there."""
    def run_case(fields=None, size=32, mass=2, extra="", device="rusticl", **options):
        layout = "".join(f"field: {field}\n" for field in fields or [])
        (tmp_path / "expected.raw").write_bytes(
            struct.pack("3f4xb3xf", 1, 1, 1, 7, mass).ljust(size, b"\0"))
        (tmp_path / "k.case").write_text(
            (f"faultline-case 3\n[struct body]\nsize: {size}\n{layout}" if fields
             else "faultline-case 1\n") +
            f"[buffer one]\ntype: {'struct body' if fields else 'uchar[32]'}\nshape: 1\n"
            "expected: file expected.raw\n[launch]\nkernel: k\nglobal: 1\nargument: buffer one\n"
            "[source]" + SOURCE.replace("EXTRA", extra))
        return run(tmp_path / "k.case", "--frames", 1, device=device, **options)

    return run_case


@pytest.mark.parametrize("device", ["pocl", "rusticl"])
def test_bytes_from_an_old_file_get_their_fields(once, device):
    result = once(device=device)
    assert (result["status"], result["cells_checked"]) == ("match", 1)


def test_a_wrong_field_is_named(once):
    result = once(mass=3)
    assert (result["status"], result["wrong_cells"][0]["component"]) == ("mismatch", "mass")


def test_without_the_parser_bytes_stay_bytes_and_layouts_are_still_checked(once):
    missing = {"FAULTLINE_CLC": "/none"}
    assert once(env=missing)["cells_wrong"] == 1
    assert once(FIELDS, env=missing)["status"] == "match"
    assert "“mass”" in once(FIELDS[:2] + ["float mass at 24"], env=missing)["message"]


def test_fields_may_be_named_and_grouped_otherwise(once):
    assert once(["float2 xy at 0", "float z at 8", *FIELDS[1:]])["status"] == "match"


@pytest.mark.parametrize("change, message", [
    ({"fields": FIELDS[:2] + ["float mass at 24"]},
     "“mass” as float at byte 24, but on this device it is float at byte 20"),
    ({"fields": FIELDS[:2] + ["int mass at 20"]}, "“mass” as int at byte 20"),
    ({"fields": FIELDS, "size": 24}, "24 bytes, but on this device it has 32"),
    ({"fields": FIELDS, "extra": ONLY_ON_POCL, "device": "pocl"},
     "“more” of type short at byte 24"),
], ids=["offset", "type", "size", "only-on-this-device"])
def test_a_layout_that_the_device_does_not_have_is_refused(once, change, message):
    result = once(**change)
    assert result["exit"] == 2 and "“body”" in result["message"] and message in result["message"]
