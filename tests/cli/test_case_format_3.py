"""Cases with images, samplers, structs and several programs, and guesses for such kernels."""
import subprocess
import zipfile

import numpy
import pytest
from PIL import Image
from product import ROOT, cli, environment, run

RELEASED = ROOT / "tests" / "released" / "case-3"
INVERT = """kernel void invert(read_only image2d_t in, write_only image2d_t out, sampler_t s,
                   int width, int height)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x < width && at.y < height)
        write_imagef(out, at, (float4)(1 - read_imagef(in, s, at).xyz, 1));
}
"""
TILED = """kernel void copy(read_only image2d_t in, write_only image2d_t out)
{
    local uint4 tile[8][8];
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    sampler_t s = CLK_ADDRESS_CLAMP_TO_EDGE;
    tile[get_local_id(1)][get_local_id(0)] = read_imageui(in, s, at);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (at.x < get_image_width(out) && at.y < get_image_height(out))
        write_imageui(out, at, tile[get_local_id(1)][get_local_id(0)]);
}
"""
BODY = "[struct Body]\nsize: 8\nfield: float mass at 0\nfield: uchar kind at 4\n"


def once(path, *arguments, **options):
    return run(path, "--frames", 1, *arguments, **options)


def write(path, text):
    path.write_text(text)
    return path


def photograph(path, width, height):
    samples = numpy.random.default_rng(1).integers(0, 256, (height, width, 3), dtype="uint8")
    Image.fromarray(samples).save(path)
    return samples


@pytest.mark.parametrize("name, status, cells", [
    ("images", "match", 8), ("structs", "match", 2), ("programs", "match", 4)])
def test_released_cases_run_and_travel_whole(name, status, cells, tmp_path):
    copy = tmp_path / "copy.case"
    for result in once(RELEASED / f"{name}.case", "--save", copy), once(copy):
        assert (result["status"], result["cells_checked"]) == (status, cells)
    assert "faultline-case 3\n" in copy.read_text()
    assert str(RELEASED) not in copy.read_text()


@pytest.mark.parametrize("name, lack", [("spirv", "SPIR-V"), ("from-buffer", "buffer")])
def test_released_cases_that_need_more_of_a_device(name, lack, tmp_path):
    """PoCL 3.1 has neither."""
    copy = tmp_path / "copy.case"
    for result in once(RELEASED / f"{name}.case", "--save", copy), once(copy):
        assert result["status"] == "unsupported" and lack in result["message"], result


def test_bounds_of_images_and_structs_reject_what_is_outside():
    result = once(RELEASED / "structs.case", settings=["offset=constant position=10 20 30 mass=4"])
    assert (result["status"], result["cells_wrong"]) == ("mismatch", 2)
    result = once(RELEASED / "images.case", settings=["sampler=clamp_to_edge"])
    assert (result["status"], result["cells_wrong"]) == ("mismatch", 2)


@pytest.mark.parametrize("text, words", [
    ("[image a]\nshape: 4 x 4\n", "needs a format"),
    ("[image a]\nformat: RGBA8\n", "channel order and a channel type"),
    ("[image a]\nformat: R FLOAT\nshape: 4 x 4 x 4\n", "two numbers"),
    ("[image a]\nformat: R FLOAT\nshape: 4 x 4\nrow-padding: 2\n", "from-buffer"),
    ("[image a]\nformat: RGBA FLOAT\nshape: 99999 x 99999 x 99999\n", "limit"),
    ("[image a]\nformat: R FLOAT\nshape: 4 x 4\n[launch]\nargument: buffer a\n", "“image a”"),
    ("[launch]\nargument: sampler bilinear\n", "“bilinear”"),
    ("[struct s]\nsize: 4\nfield: float2 a at 0\n", "outside"),
    ("[struct s]\nsize: 5000\n", "4096"),
    (BODY + "[launch]\nargument: struct Body weight=1\n", "no field “weight”"),
    (BODY + "[buffer a]\ntype: struct Body\nshape: 1\ncontents: values 1 0.5\n", "uchar"),
    ("[launch]\nprogram: other\n", "no program “other”"),
    ("[link]\n", "no source"),
    ("[link]\ntext: <<END\n", "“END”"),
    ("[program p]\nspirv: bad.case\n", "not a SPIR-V module"),
    ("".join(f"[program p{i}]\ntext: x\n" for i in range(256)), "256 programs"),
], ids=lambda value: value[:24])
def test_mistakes_are_named(text, words, tmp_path):
    path = write(tmp_path / "bad.case", f"faultline-case 3\n{text}[launch]\nkernel: k\n"
                                        "[source]\nkernel void k() {}\n")
    process = cli("run", path, "--device", "pocl", "--save", tmp_path.parent / "never.case")
    assert process.returncode == 2 and words in process.stderr and "bad.case:" in process.stderr


def test_a_photograph_of_odd_size_fits_a_bare_kernel(tmp_path):
    samples = photograph(tmp_path / "photo.png", 101, 67)
    opaque = numpy.full((67, 101, 1), 255, "uint8")
    numpy.save(tmp_path / "negative.npy", numpy.concatenate([255 - samples, opaque], axis=2))
    result = once(write(tmp_path / "k.cl", INVERT), "--save", tmp_path / "k.case", settings=[
        f"in=file {tmp_path}/photo.png", f"out.expected=file {tmp_path}/negative.npy"])
    assert (result["status"], result["cells_checked"]) == ("match", 101 * 67)
    saved = (tmp_path / "k.case").read_text()
    assert saved.count("format: RGBA UNORM_INT8\nshape: 101 x 67\n") == 2
    assert "argument: int 101\nargument: int 67\n" in saved


def test_a_tiled_kernel_gets_whole_groups_and_a_stated_format_stays(tmp_path):
    samples = photograph(tmp_path / "photo.png", 21, 13)
    opaque = numpy.full((13, 21, 1), 255, "uint8")
    numpy.save(tmp_path / "same.npy", numpy.concatenate([samples, opaque], axis=2))
    result = once(write(tmp_path / "k.cl", TILED), "--save", tmp_path / "k.case", settings=[
        "in.format=BGRA UNSIGNED_INT8", f"in=file {tmp_path}/photo.png",
        f"out.expected=file {tmp_path}/same.npy"])
    assert (result["status"], result["cells_checked"]) == ("match", 21 * 13)
    assert "global: 24 x 16\nlocal: 8 x 8\n" in (tmp_path / "k.case").read_text()


def test_structs_and_halves_are_guessed(tmp_path):
    kernel = write(tmp_path / "k.cl", """
        typedef struct { int count; float gain; } Options;
        typedef struct { float sum; char flag; } Result;
        kernel void k(global const half *in, global half *copy, global Result *out, Options o)
        {
            int i = get_global_id(0);
            if (i >= o.count)
                return;
            float2 pair = vload_half2(i, in);
            vstore_half2(pair * o.gain, i, copy);
            out[i].sum = pair.x + pair.y;
            out[i].flag = 1;
        }""")
    halves = numpy.arange(512, dtype="float16").reshape(16, 16, 2) / 8
    numpy.save(tmp_path / "in.npy", halves)
    numpy.save(tmp_path / "copy.npy", halves * 2)
    sums = halves.astype("float32").sum(axis=2)
    numpy.save(tmp_path / "out.npy", numpy.stack([sums, numpy.ones_like(sums)], axis=2))
    result = once(kernel, "--save", tmp_path / "k.case", settings=[
        f"in=file {tmp_path}/in.npy", "o.gain=2", f"copy.expected=file {tmp_path}/copy.npy",
        f"out.expected=file {tmp_path}/out.npy"])
    assert (result["status"], result["cells_checked"]) == ("match", 512)
    assert "argument: struct Options count=256 gain=2\n" in (tmp_path / "k.case").read_text()


@pytest.fixture(name="piglit")
def fixture_piglit():
    """As build-aux/test unpacks it."""
    [folder] = (ROOT / "build" / "piglit").glob("usr/lib/*/piglit")
    return folder


@pytest.mark.parametrize("name", ["image-attributes", "image-read-2d", "image-write-2d", "sampler"])
def test_piglit_tests_of_images_pass(name, piglit):
    process = cli("run", piglit / "tests" / "cl" / "program" / "execute" / f"{name}.cl",
                  "--device", "pocl", "--frames", 1)
    assert process.returncode == 0, process.stdout + process.stderr


def test_piglit_runs_the_image_test_of_a_report(tmp_path, piglit):
    photograph(tmp_path / "photo.png", 3, 2)
    report = tmp_path / "report.zip"
    once(write(tmp_path / "k.cl", INVERT), "--report", report,
         settings=[f"in=file {tmp_path}/photo.png"])
    with zipfile.ZipFile(report) as archive:
        assert "case.sim" not in archive.namelist()
        test = archive.extract("piglit.cl", tmp_path)
    process = subprocess.run([piglit / "bin" / "cl-program-tester", test, "-platform", "Portable"],
                             env=environment({"LD_LIBRARY_PATH": str(piglit / "lib")}),
                             capture_output=True, text=True, check=False)
    assert '"result": "pass"' in process.stdout, process.stdout + process.stderr
    assert once(test)["status"] == once(report)["status"] == "match"
