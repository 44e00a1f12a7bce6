"""Kernels that are opened with no settings. A guess blames nobody, and hides no fault."""
import zipfile

import numpy
import pytest
from PIL import Image
from product import ROOT, diagnose, run

BARE = ROOT / "tests" / "kernels" / "bare"
SLIP = """kernel void k(global const float *in, global float *out, int n)
{ int i = get_global_id(0); if (i < n) out[i + 1] = in[i]; }
"""
GREY = """kernel void k(global const uchar *rgb, global uchar *grey,
              int width, int height, int stride)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        grey[y * width + x] = (rgb[3 * (y * stride + x)] + rgb[3 * (y * stride + x) + 2]) / 2;
}
"""


def once(path, *arguments, **options):
    return run(path, "--frames", 1, *arguments, **options)


def write(folder, source):
    (folder / "k.cl").write_text(source)
    return folder / "k.cl"


@pytest.mark.parametrize("name, cells, printed", [
    ("reqd", 4096, None), ("rgb", 4096, None), ("serial", 4096, None),
    ("printed", 1, "5.272612559188061227e-08\n")])
def test_a_correct_kernel_passes(name, cells, printed):
    result = once(BARE / f"{name}.cl")
    assert (result["exit"], result["cells_checked"], result["findings"]) == (0, cells, []), result
    assert "global" in result["guessed"] and result.get("printed") == printed


@pytest.mark.parametrize("name, cause, line", [
    ("window", "race", 3), ("bodies", "race", 10), ("halo", "uninitialised", 21),
    ("reduce", "race", 7)])
def test_a_fault_that_no_guess_made_is_the_kernels(name, cause, line):
    result = once(BARE / f"{name}.cl")
    causes = [each for each in result["findings"] if each["is_cause"]]
    assert result["exit"] in (1, 3)  # A race need not spoil a cell.
    assert (causes[0]["cause"], causes[0]["line"], causes[0]["guessed"]) == (cause, line, [])


def test_a_report_keeps_the_source(tmp_path):
    once(BARE / "slash.cl", "--report", tmp_path / "r.zip")
    with zipfile.ZipFile(tmp_path / "r.zip") as archive:
        assert archive.read("kernel.cl") == (BARE / "slash.cl").read_bytes()
        assert b"\nguessed: global local out.shape" in archive.read("case.case")


def test_a_slip_shows_and_blames_nobody_until_its_sizes_are_set(tmp_path):
    saved = tmp_path / "k.case"
    first = once(write(tmp_path, SLIP), "--save", saved)
    assert (first["status"], first["exit"]) == ("unverified", 3)
    again = diagnose(saved, "--frames", 1)
    assert (again["verdict"], again["exit"]) == ("inconclusive", 3)
    assert "guessed" in again["message"] and "Your kernel" not in again["message"]
    for result in first, again:
        finding, = result["findings"]
        assert (finding["index"], finding["is_cause"]) == ([4096], False)
        assert finding["guessed"] == ["out.shape", "n", "global"]

    result = diagnose(saved, "--frames", 1, settings=["out.shape=4096", "n=4096", "global=4096"])
    assert (result["verdict"], result["causes"]) == ("kernel", ["out-of-bounds"])
    assert result["guessed"] == ["local", "in.shape", "in.contents"]


def test_a_stencil_that_may_be_meant_for_an_offset_is_not_blamed(tmp_path):
    path = write(tmp_path, """kernel void k(global const int *in, global int *out)
        { int i = get_global_id(0); out[i] = in[i] - in[i - 1]; }""")
    bare = once(path)
    assert (bare["status"], bare["findings"][0]["guessed"]) == ("unverified", ["global"])
    assert once(path, settings=["offset=1"])["status"] == "match"
    assert once(path, settings=["global=64"])["findings"][0]["is_cause"]


def test_a_case_of_version_4_keeps_its_guesses():
    result = once(ROOT / "tests" / "released" / "case-4" / "guessed.case")
    assert (result["status"], result["guessed"]) == ("match", ["local", "out.shape", "n"])


def test_a_photograph_in_a_buffer_sets_the_sizes(tmp_path):
    samples = numpy.random.default_rng(1).integers(0, 256, (203, 301, 3), dtype="uint8")
    Image.fromarray(samples).save(tmp_path / "photo.png")
    numpy.save(tmp_path / "grey.npy", (samples[..., ::2].sum(axis=2) // 2).astype("uint8"))
    result = once(write(tmp_path, GREY), "--save", tmp_path / "k.case", settings=[
        f"rgb=file {tmp_path}/photo.png", f"grey.expected=file {tmp_path}/grey.npy"])
    assert (result["status"], result["cells_checked"]) == ("match", 301 * 203)
    saved = (tmp_path / "k.case").read_text()
    assert "contents: file photo.png\n" in saved
    assert "global: 304 x 208\nlocal: 8 x 8\n" in saved
    assert "int 301\nargument: int 203\nargument: int 301\n" in saved


def test_guessed_weights_keep_a_photograph_as_bright_as_it_was(tmp_path):
    Image.new("L", (32, 24), 100).save(tmp_path / "grey.png")
    numpy.save(tmp_path / "grey.npy", numpy.full((24, 32), 100 / 255, "float32"))
    path = write(tmp_path, """
        kernel void k(global const float *in, global float *out, constant float *mask,
                      int width, int height)
        {
            int x = get_global_id(0), y = get_global_id(1);
            float sum = 0;
            for (int i = 0; i < 25; i++)
                sum += mask[i] * in[min(y + i / 5, height - 1) * width + min(x + i % 5, width - 1)];
            out[y * width + x] = sum;
        }""")
    result = once(path, "--save", tmp_path / "k.case", settings=[
        f"in=file {tmp_path}/grey.png", f"out.expected=file {tmp_path}/grey.npy",
        "tolerance=0.3 relative"])
    assert (result["cells_wrong"], result["cells_checked"]) == (0, 32 * 24)
    assert "contents: random 3 0 0.08\n" in (tmp_path / "k.case").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("parameters, body, guessed", [
    ("global const int *a, global int *o, int width, int height",
     "if (i < width && y < height) o[y * width + i] = a[(y - 1) * width + i];", []),
    ("global int *a, int width", "if (i + 1 < width) a[y * width + i] += a[y * width + i + 1];",
     []),
    ("global const int *a, global int *o", "if (a[y * 64 + i] == 7) o[0] = i + y;",
     ["a.contents"]),
    ("global const float *a, global int *o", "o[y * 64 + i] = a[i] * 1e20f;", ["a.contents"]),
    ("global int *o", "local int t[16]; t[get_local_id(0) + 1] = i; o[y * 64 + i] = 1;", ["local"]),
], ids=["before-the-start", "in-place", "duplicate-keys", "conversion", "group"])
def test_what_a_finding_rests_on(parameters, body, guessed, tmp_path):
    result = once(write(tmp_path, f"""kernel void k({parameters})
        {{ int i = get_global_id(0), y = get_global_id(1);\n{body} }}"""))
    assert result["findings"][0]["guessed"] == guessed
    assert result["findings"][0]["is_cause"] == (not guessed) and result["exit"] in (1, 3)
