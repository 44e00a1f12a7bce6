"""Diagnoses and reports of images, structs and linked programs, in any language."""
import json
import zipfile

import pytest
from product import WORKER, cli, diagnose, make_locale, sabotage

IMAGE_CASE = """faultline-case 3
[case]
source: k.cl

[image src]
format: RGBA UNORM_INT8
shape: 16 x 8
role: input
contents: random 1 0 255

[image dst]
format: RGBA FLOAT
shape: 16 x 8
role: output

[launch]
kernel: k
global: 16 x 8
argument: image src
argument: image dst
argument: sampler unnormalized clamp_to_edge linear
"""

LINKED_CASE = """faultline-case 3
[case]
source: k.cl

[link]
source: helper.cl
source-options: -I{folder}

[struct body]
size: 16
field: char kind at 0
field: float mass at 4
field: float2 at_rest at 8

[buffer bodies]
type: struct body
shape: 8
role: output
contents: random 1 0 9

[launch]
kernel: k
global: 8
argument: buffer bodies
"""
BODY = "typedef struct { char kind; float mass; float2 at_rest; } body;\n"


def verdict(result):
    return (result["verdict"], *result["causes"])


def image_case(folder, body):
    (folder / "k.cl").write_text(
        "kernel void k(read_only image2d_t src, write_only image2d_t dst, sampler_t s)\n"
        f"{{ int2 p = (int2)(get_global_id(0), get_global_id(1));\n{body}\n}}\n")
    (folder / "k.case").write_text(IMAGE_CASE)
    return folder / "k.case"


def linked_case(folder, index):
    (folder / "k.cl").write_text(
        BODY + "float pull(global body *all, int i);\n"
        "kernel void k(global body *bodies)\n"
        "{ int i = get_global_id(0); bodies[i].at_rest = pull(bodies, i); }\n")
    (folder / "helper.cl").write_text(
        BODY + f"float pull(global body *all, int i)\n{{ return all[{index}].mass * 0.3f + 1; }}\n")
    (folder / "k.case").write_text(LINKED_CASE.format(folder=folder))
    return folder / "k.case"


def unpack(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_misused_images_are_named_in_the_kernels_terms(tmp_path):
    case = image_case(tmp_path, """\
const sampler_t bare = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
float4 v = read_imagef(src, edge, p - 1);
if (p.y == 0) v += read_imagef(src, p - (int2)(1, 0));
if (p.x == 0) v += read_imagef(src, bare, p + (int2)(0, 1));
if (p.x == 3 && p.y == 0) v.x += read_imageui(src, p).x;
write_imagef(dst, p, v);""")
    result = diagnose(case, "--report", tmp_path / "r.zip")
    assert verdict(result) == ("kernel", "image-access"), result
    found = {finding["line"]: finding["description"] for finding in result["findings"]}
    assert sorted(found) == [6, 7, 8]
    assert "work-item (0, 0) reads pixel (-1, 0) of image src, whose size is 16×8" in found[6]
    assert "work-item (0, 7) reads pixel (0, 8) of image src" in found[7]
    assert "calls read_imageui() on image src" in found[8]
    text = unpack(tmp_path / "r.zip")["report.md"].decode()
    assert "| src | `image2d_t` | `RGBA UNORM_INT8` | 16×8 | input |" in text
    assert "clamp_to_edge linear" in text


@pytest.mark.parametrize("body, setting, words", [
    ("float4 sum; sum += read_imagef(src, p); write_imagef(dst, p, sum);",
     "dst.format=RGBA FLOAT", "line 3, the kernel uses sum before it is set"),
    ("float4 v; v.xyz = read_imagef(src, p).xyz; write_imagef(dst, p, v);",
     "dst.format=RGBA UNORM_INT8", "line 3, the kernel declares v"),
    ("write_imagef(dst, p, read_imagef(src, p));", "src.contents=unwritten",
     "reads src, which nothing"),
], ids=["sum", "alpha", "image"])
def test_what_was_never_set_is_found_in_a_kernel_with_images(body, setting, words, tmp_path):
    result = diagnose(image_case(tmp_path, body), "--set", setting)
    assert verdict(result) == ("kernel", "uninitialised"), result
    assert words in result["message"]


def test_a_miscompiled_kernel_with_images(tmp_path):
    case = image_case(tmp_path, """local float4 tile[128]; int i = p.y * 16 + p.x;
tile[i] = read_imagef(src, p) + 0.5f;
write_imagef(dst, p, tile[i]);""")
    miscompiled = sabotage("none", old_text="+ 0.5f", new_text="+ 0.9f", platform="Portable")
    assert verdict(diagnose(case, env=miscompiled)) == ("compiler", "driver")


def test_a_coarse_filter_is_never_a_fault(tmp_path):
    """The shim moves the point at which PoCL samples, as a filter with few bits of weight does."""
    case = image_case(tmp_path,
                      "write_imagef(dst, p, read_imagef(src, s, convert_float2(p) + 0.3f));")

    def diagnose_at(offset):
        return diagnose(case, env=sabotage("none", old_text="+ 0.3f", new_text=f"+ {offset}f",
                                           platform="Portable"))

    assert verdict(diagnose_at(0.302)) == ("rounding", "filtering")
    beyond = diagnose_at(0.33)
    assert verdict(beyond) == ("inconclusive",) and "filters an image" in beyond["message"]


def test_a_report_holds_every_source_and_no_folder(tmp_path):
    result = diagnose(linked_case(tmp_path, "i + 1"), "--report", tmp_path / "r.zip")
    assert verdict(result) == ("kernel", "out-of-bounds")
    assert "line 3 (helper.cl)" in result["message"] and "bodies[8]" in result["message"]
    files = unpack(tmp_path / "r.zip")
    assert b"all[i + 1].mass" in files["kernel-2.cl"] and b"all[i + 1].mass" in files["report.md"]
    assert not [name for name, data in files.items() if str(tmp_path).encode() in data]


def test_a_german_report_words_the_same_diagnosis_in_english(tmp_path):
    (tmp_path / "k.cl").write_text("kernel void k(global int *dst) { dst[-1] = 1; }")
    starts = tmp_path / "starts"
    counter = tmp_path / "counting-worker"
    counter.write_text(f"#!/bin/sh\necho >>'{starts}'\nexec '{WORKER}' \"$@\"\n")
    counter.chmod(0o755)

    def make_report(language):
        starts.write_text("")
        env = {**sabotage("fail-launch", kernel="k", platform="Portable"), **language,
               "FAULTLINE_WORKER": str(counter)}
        shown = cli("diagnose", tmp_path / "k.cl", "--device", "pocl", "--report",
                    tmp_path / "r.zip", env=env).stdout
        return shown, json.loads(unpack(tmp_path / "r.zip")["report.json"]), starts.stat().st_size

    _, english, english_starts = make_report({})
    shown, german, german_starts = make_report(make_locale("de_DE"))
    assert "Experimente" in shown and english["message"] not in shown
    # A second diagnosis would double them. Which runs share a worker varies a little.
    assert 0 < german_starts < 1.5 * english_starts
    assert verdict(english) == ("kernel", "out-of-bounds") and "dst[-1]" in english["message"]
    for key in "verdict", "message", "experiments", "findings", "not_checked", "next_steps":
        assert german[key] == english[key]
    assert german["failure"].startswith("The driver failed: ") and "CL_" in german["failure"]
