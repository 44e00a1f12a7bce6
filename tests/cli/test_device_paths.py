"""Images and SPIR-V on their ways to a device: queued, remote, and through a broken driver."""
import struct

from product import pretend_gpu, run, sabotage

VOLUME = """faultline-case 3

[image from]
type: 3d
format: RGBA UNSIGNED_INT32
shape: SHAPE
role: input
contents: random 1 0 1000000

[image to]
type: 3d
format: RGBA UNSIGNED_INT32
shape: SHAPE
role: output
contents: unwritten
expected: random 1 0 1000000

[launch]
kernel: copy
global: SHAPE
argument: image from
argument: image to

[source]
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
kernel void copy (read_only image3d_t from, write_only image3d_t to) {
  int4 at = (int4) (get_global_id (0), get_global_id (1), get_global_id (2), 0);
  write_imageui (to, at, read_imageui (from, at));
}
"""

MODULE = """faultline-case 3

[case]
spirv: k.spv

[buffer out]
type: int
shape: 1
role: output
contents: unwritten

[launch]
kernel: k
global: 1
argument: buffer out
"""


def write_volume(folder, shape):
    (folder / "volume.case").write_text(VOLUME.replace("SHAPE", shape))
    return folder / "volume.case"


def test_a_driver_that_damages_an_image_is_caught(tmp_path):
    case = write_volume(tmp_path, "7 x 5 x 3")
    assert run(case, "--frames", 2, env=pretend_gpu())["status"] == "match"
    result = run(case, "--frames", 1, env=sabotage("flip", argument=1, byte=-4, mask=64))
    assert (result["status"], result["cells_wrong"]) == ("mismatch", 1)
    assert [(cell["x"], cell["y"]) for cell in result["wrong_cells"]] == [(6, 14)]


def test_an_image_crosses_the_link_in_pieces_that_end_within_rows(sshd, tmp_path):
    case = write_volume(tmp_path, "67 x 61 x 70")
    result = run(case, "--frames", 1, "--remote", "box", env=sshd.env)
    assert result["status"] == "match" and result["device"]["remote"]
    assert result["cells_checked"] == 67 * 61 * 70


def test_spirv_that_no_other_driver_takes_is_never_a_pass(tmp_path):
    source = b"kernel void k (global int *out) { *out = 6; }".ljust(48)
    (tmp_path / "k.spv").write_bytes(struct.pack("<6I", 0x07230203, 0, 0, 0, 0, 13 << 16) + source)
    (tmp_path / "k.case").write_text(MODULE)

    result = run(tmp_path / "k.case", env={**sabotage("none", platform="Portable"),
                                           "PRETEND_IL": "1"})
    assert result["status"] == "unverified"
    result = run(tmp_path / "k.case", device="rusticl")
    assert result["status"] == "unsupported" and "does not take SPIR-V" in result["message"]
