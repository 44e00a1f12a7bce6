"""Filtering and conversion may differ as OpenCL permits, and no further."""
import json
import re
import subprocess
import zipfile

import numpy
import pytest

from product import run, sabotage

MODES = ["none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"]
WIDTH, HEIGHT = 32, 24

RESAMPLE = """[source]
kernel void resample (read_only image2d_t src, sampler_t sampler, write_only image2d_t dst,
                      float2 start, float2 step)
{
  int2 at = (int2) (get_global_id (0), get_global_id (1));

  write_imagef (dst, at, read_imagef (src, sampler, fma (convert_float2 (at), step, start)) * 0.9f);
}
"""


def resampling(folder, channel_type, filtering):
    """A case with an output for each addressing mode. All but "none" read beyond the image."""
    greatest = 255 if channel_type == "UNORM_INT8" else 1
    text = (f"faultline-case 3\n[image src]\nformat: RGBA {channel_type}\nshape: 19 x 13\n"
            f"role: input\ncontents: random 1 0 {greatest}\n")
    for mode in MODES:
        start, span = (0.1, 0.8) if mode == "none" else (-1.23, 3.4)
        text += (f"[image {mode}]\nformat: RGBA {channel_type}\nshape: {WIDTH} x {HEIGHT}\n"
                 f"[launch]\nkernel: resample\nglobal: {WIDTH} x {HEIGHT}\nargument: image src\n"
                 f"argument: sampler normalized {mode} {filtering}\nargument: image {mode}\n"
                 f"argument: float2 {start} {start}\n"
                 f"argument: float2 {span / WIDTH} {span / HEIGHT}\n")
    (folder / "resample.case").write_text(text + RESAMPLE)
    return folder / "resample.case"


@pytest.mark.parametrize("device", ["pocl", "rusticl"])
@pytest.mark.parametrize("filtering", ["nearest", "linear"])
@pytest.mark.parametrize("channel_type", ["UNORM_INT8", "FLOAT"])
def test_every_addressing_mode_passes(channel_type, filtering, device, tmp_path):
    result = run(resampling(tmp_path, channel_type, filtering), "--frames", 1, device=device)
    assert result["status"] in ("match", "rounding"), result["message"]
    assert result["cells_checked"] == len(MODES) * WIDTH * HEIGHT


@pytest.mark.parametrize("channel_type, filtering, device",
                         [("UNORM_INT8", "linear", "rusticl"), ("FLOAT", "nearest", "pocl")])
def test_a_planted_stripe_shows_through_the_allowance(channel_type, filtering, device, tmp_path):
    result = run(resampling(tmp_path, channel_type, filtering), "--frames", 1, "--plant", "stripe",
                 device=device)
    assert result["status"] == "mismatch"
    assert result["cells_wrong"] == 2 * HEIGHT
    assert {cell["x"] % 16 for cell in result["wrong_cells"]} == {3}


CONVERT = """faultline-case 3
[buffer levels]
type: float
role: input
contents: values 100 100.3 100.45 100.55 100.7
[image dst]
format: RGBA UNORM_INT8
shape: 5 x 1
{expected}
[launch]
kernel: convert
global: 5
argument: buffer levels
argument: image dst
[source]
kernel void convert (global const float *levels, write_only image2d_t dst)
{{
  write_imagef (dst, (int2) (get_global_id (0), 0), (float4) (levels[get_global_id (0)] / 255));
}}
"""


def test_a_conversion_may_be_six_tenths_of_a_step_off(tmp_path):
    """Each expected value is the farther of the two whole numbers around its level."""
    numpy.save(tmp_path / "other.npy", numpy.repeat([[101, 101, 101, 100, 100]], 4, 0).T[None]
               .astype(numpy.uint8).copy())
    (tmp_path / "convert.case").write_text(CONVERT.format(expected="expected: file other.npy"))
    result = run(tmp_path / "convert.case", "--frames", 1)
    assert [cell["x"] for cell in result["wrong_cells"]] == [0, 1, 4]
    assert result["cells_rounding"] == 2


def test_the_lowest_bit_of_a_pixel_is_not_excused(tmp_path):
    (tmp_path / "convert.case").write_text(CONVERT.format(expected=""))
    result = run(tmp_path / "convert.case", "--frames", 1,
                 env=sabotage("flip", argument=1, byte=1, platform="Portable"))
    assert result["exit"] == 1
    assert [(cell["x"], cell["component"]) for cell in result["wrong_cells"]] == [(0, "g")]


EVERYTHING = """faultline-case 3
[program second]
text: <<END
typedef struct { float3 colour; char kind; ushort level; } Sample;
float4 darken (float4 colour);
kernel void probe (read_only image2d_t src, global Sample *samples)
{
  int i = get_global_id (0);
  samples[i].colour = darken (read_imagef (src, (int2) (i, 1))).xyz;
  samples[i].kind = -i;
  samples[i].level = 1000 * i;
}
END
[link]
program: second
text: <<END
float4 darken (float4 colour) { return colour * 0.5f; }
END
[struct Sample]
size: 32
field: float3 colour at 0
field: char kind at 16
field: ushort level at 18
[image src]
format: RGBA FLOAT
shape: 32 x 4
role: input
contents: random 1 0 1
[image dst]
format: RGBA UNORM_INT8
shape: 32 x 4
[buffer samples]
type: struct Sample
shape: 32
[launch]
program: second
kernel: probe
global: 32
argument: image src
argument: buffer samples
[launch]
kernel: resample
global: 32 x 4
argument: image src
argument: sampler clamp nearest
argument: image dst
argument: float2 0.5 0.5
argument: float2 1.1 1
"""


def build_and_run(folder, source):
    (folder / "repro.c").write_text(source)
    subprocess.run(["cc", "-Wall", "-Wextra", "-Werror", "repro.c", "-o", "repro", "-lOpenCL"],
                   cwd=folder, check=True)
    return subprocess.run(["./repro"], cwd=folder, capture_output=True, text=True, timeout=120,
                          check=False)


def test_the_reproducer_runs_images_structs_and_linked_programs(tmp_path):
    (tmp_path / "all.case").write_text(EVERYTHING + RESAMPLE)
    run(tmp_path / "all.case", "--frames", 1, "--report", tmp_path / "r.zip")
    with zipfile.ZipFile(tmp_path / "r.zip") as archive:
        archive.extractall(tmp_path)
    assert json.loads((tmp_path / "report.json").read_text())["cells_wrong"] == 0
    source = (tmp_path / "repro.c").read_text()
    assert build_and_run(tmp_path, source).returncode == 0

    helper = tmp_path / "kernel-3.cl"
    helper.write_text(helper.read_text().replace("0.5f", "0.75f"))
    assert re.search(r"samples\[0\]\.colour\[0\] is", build_and_run(tmp_path, source).stdout)

    helper.write_text(helper.read_text().replace("0.75f", "0.5f"))
    clamped_to_edge = source.replace("CL_ADDRESS_CLAMP,", "CL_ADDRESS_CLAMP_TO_EDGE,")
    assert re.search(r"dst\[29\]\.r is", build_and_run(tmp_path, clamped_to_edge).stdout)


def test_another_reference_measures_the_allowance_if_one_cannot(tmp_path):
    """PoCL 3.1 aborts on the variants. The loop and a warm cache make it quicker than Oclgrind."""
    (tmp_path / "line.case").write_text("""faultline-case 3
[image line]
type: 1d-buffer
format: RGBA UNORM_INT8
shape: 2
role: input
contents: values 51 0 0 0 102 0 0 0
[buffer out]
type: float
shape: 2
expected: values 0.2 0.5
[launch]
kernel: k
global: 2
argument: image line
argument: sampler normalized repeat nearest
argument: buffer out
[source]
kernel void k (read_only image1d_buffer_t line, sampler_t unused, global float *out)
{
  volatile int x = get_global_id (0);
  for (int i = 0; i < 20000; i++)
    out[x] = 0;
  out[x] = read_imagef (line, x).x;
}
""")
    for _ in range(2):
        result = run(tmp_path / "line.case", "--frames", 1)
        assert (result["status"], result["cells_wrong"]) == ("mismatch", 1), result["message"]


FRACTIONS = """faultline-case 3
[image src]
format: RGBA UNORM_INT8
shape: 256 x 1
contents: file levels.npy
[buffer out]
type: float
shape: 256
role: output
[launch]
kernel: excess
global: 256
local: 16
argument: image src
argument: buffer out
[source]
kernel void excess (read_only image2d_t src, global float *out)
{
  local float tile[16];
  int x = get_global_id (0), place = get_local_id (0);

  tile[place] = read_imagef (src, (int2) (x, 0)).x;
  barrier (CLK_LOCAL_MEM_FENCE);
  if (place == 0) {
    out[x] = 1;
    return;
  }
  out[x] = tile[place] - tile[place - 1];
}
"""


def test_fractions_that_cancel_after_a_barrier_and_a_return_are_rounding(tmp_path):
    """PoCL multiplies a level by 1/255 where Oclgrind divides it."""
    numpy.save(tmp_path / "levels.npy", numpy.arange(256, dtype="u1").repeat(4).reshape(1, 256, 4))
    (tmp_path / "excess.case").write_text(FRACTIONS)
    result = run(tmp_path / "excess.case", "--frames", 1)
    assert (result["status"], result["cells_wrong"]) == ("rounding", 0), result["message"]
