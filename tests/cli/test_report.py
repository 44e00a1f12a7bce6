"""Bug reports, as their readers use them."""
import getpass
import json
import re
import resource
import socket
import stat
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from legal_device import DEVICE, imitate
from product import CASES, ROOT, cli, cli_json, diagnose, pixels, run, sabotage
from workloads import SCENARIOS

NO_DRIVER = {"OCL_ICD_VENDORS": "/none", "FAULTLINE_OCLGRIND_ICD": "/none"}
RELEASED = ROOT / "tests" / "released"


def report(folder, subject, *arguments, **options):
    """Makes a report, unpacks it, builds its program and returns its JSON."""
    result = run(subject, "--frames", 2, "--report", folder / "r.zip", *arguments, **options)
    assert "report" in result, result["message"]
    with zipfile.ZipFile(folder / "r.zip") as archive:
        archive.extractall(folder)
    subprocess.run(["cc", "-Wall", "-Wextra", "-Werror", "repro.c", "-o", "repro", "-lOpenCL"],
                   cwd=folder, check=True)
    return json.loads((folder / "report.json").read_text())


def repro(folder, *arguments):
    return subprocess.run(["./repro", *arguments], cwd=folder, capture_output=True, text=True,
                          timeout=120, check=False)


def test_a_driver_bug_reaches_its_maintainer(tmp_path):
    folder = CASES / "pocl-tree-reduce"
    facts = report(tmp_path, folder / "case.sim")
    assert (facts["status"], facts["verdict"]) == ("mismatch", "compiler")
    reproduced = repro(tmp_path)
    assert reproduced.returncode == 1 and "dst[0] is 126, and should be 246" in reproduced.stdout
    assert repro(tmp_path, "RUSTICL").returncode == 0
    assert repro(tmp_path, "no such device").returncode == 2
    assert "to 128 work-items" in facts["shrunk"]
    text = (tmp_path / "report.md").read_text()
    assert all(words in text for words in ("optimiser", "126", "3.1", "row_peak", "Planted"))

    simulated = subprocess.run(["oclgrind-kernel", "case.sim"], cwd=tmp_path, check=True,
                               capture_output=True, text=True)
    assert "dst[0] = 246" in simulated.stdout and simulated.stderr == ""
    for name in "r.zip", "case.case", "piglit.cl":
        assert run(tmp_path / name, "--frames", 1)["exit"] == 1
        assert run(tmp_path / name, "--frames", 1, device="rusticl")["exit"] == 0


@pytest.mark.parametrize("scenario", [*SCENARIOS, "vram"])
def test_every_scenario_reopens_without_a_device(scenario, tmp_path):
    settings = ["amount=32M"] if scenario == "vram" else []
    facts = report(tmp_path, scenario, "--plant", "stripe", settings=settings)
    shown = cli_json("show", tmp_path / "r.zip", "--snapshot-dir", tmp_path / "again",
                     env=NO_DRIVER)
    assert (shown["status"], shown["planted"]) == ("mismatch", "stripe")
    assert shown["scenario"] == scenario
    for view in "overlay", "device", "cpu", "diff":
        name = f"{view}.bmp"
        assert (pixels(tmp_path / name) == pixels(tmp_path / "again" / name)).all()
    assert "Planted" in (tmp_path / "report.md").read_text().splitlines()[0]
    assert repro(tmp_path).returncode == 1

    again = run(tmp_path / "r.zip", "--frames", 1)
    assert (again["status"], again["planted"]) == ("mismatch", "stripe")
    if scenario != "vram":
        assert facts["cells_wrong"] == shown["cells_wrong"] == again["cells_wrong"]
        run(scenario, "--size", f"{facts['width']}x{facts['height']}", "--plant", "stripe",
            "--frames", 1, "--view", "diff", "--snapshot", tmp_path / "live.bmp")
        assert (pixels(tmp_path / "live.bmp") == pixels(tmp_path / "diff.bmp")).all()


@pytest.mark.parametrize("subject, status", [
    ("precision", 0), (CASES / "padded-launch" / "case.sim", 1),
    (RELEASED / "case-1" / "blend.case", 0)], ids=["allowances", "stray write", "every argument"])
def test_the_reproducer_compares_as_faultline_does(subject, status, tmp_path):
    report(tmp_path, subject)
    assert repro(tmp_path).returncode == status


EDGES = """faultline-case 1
[buffer relative]
type: float
tolerance: 0.001 relative
expected: values inf 1000
[buffer ulp]
type: float
tolerance: 1 ulp
expected: values 3.4028235e38 1
[buffer bounds]
type: float
allowance: bounds
expected: values 1 1
permitted-1: values nan 0
permitted-2: values nan 2
[buffer alternatives]
type: float
allowance: alternatives
expected: values 1 1
permitted-1: values 0 0
permitted-2: values 2 2
[buffer nans]
expected: file nans.npy
[launch]
kernel: k
global: 1
argument: buffer relative
argument: buffer ulp
argument: buffer bounds
argument: buffer alternatives
argument: buffer nans
[source]
kernel void k (global float2 *relative, global float2 *ulp, global uint2 *bounds,
               global float2 *alternatives, global uint2 *nans)
{
  *relative = (float2) (5, 1000.5f);
  *ulp = (float2) (INFINITY, 0x1.000002p0f);
  *bounds = (uint2) (0x7fc00000, 0x40000000);
  *alternatives = (float2) (-0.0f, 2);
  *nans = 0x7fc00001;
}
"""


def test_the_reproducer_judges_infinities_nans_and_zeros_as_faultline_does(tmp_path):
    poison, another_nan = 0xffbadead, 0x7fc00000
    np.save(tmp_path / "nans.npy", np.array([poison, another_nan], "u4").view("f4"))
    (tmp_path / "edges.case").write_text(EDGES)
    facts = report(tmp_path, tmp_path / "edges.case")
    wrong = ["relative[0]", "ulp[0]", "alternatives[0]", "nans[0]"]
    assert [f"{cell['buffer']}[{cell['index']}]" for cell in facts["wrong_cells"]] == wrong
    assert re.findall(r"^(\S+) is .*, and should be", repro(tmp_path).stdout, re.M) == wrong


CROWDED = """#define UNUSED 1
int twice (int x) { return 2 * x; }
int thrice (int x) { return 3 * x; }
kernel void other (global int *o) { o[0] = thrice (1); }
#line 40 "library.cl"
kernel void k (global int *o)
{
#ifdef ONLY_ON_THE_DEVICE
  o[get_global_id (0)] = twice (get_global_id (0));
#else
  o[get_global_id (0)] = thrice (get_global_id (0));
#endif
}
"""


def report_crowded(folder, source, **options):
    """Returns the report's JSON and its source. One work-group leaves no launch to shrink."""
    (folder / "crowded.cl").write_text(source)
    facts = report(folder, folder / "crowded.cl", settings=["kernel=k", "global=64"], **options)
    return facts, (folder / "kernel.cl").read_text()


def miscompiling(old, new):
    return imitate("#define ONLY_ON_THE_DEVICE", old_text=old, new_text=new)


def test_the_source_is_cut_to_what_the_kernel_reaches(tmp_path, monkeypatch):
    env = miscompiling("2 * x", "2 * x + 1")
    facts, source = report_crowded(tmp_path, CROWDED, device=DEVICE, env=env)
    assert "from 13 lines to" in facts["shrunk"] and facts["status"] == "mismatch"
    assert not any(word in source for word in ("UNUSED", "thrice", "other", "#if"))
    assert '#line 40 "library.cl"\nkernel void k' in source
    assert source in (tmp_path / "report.md").read_text()
    assert run(tmp_path / "r.zip", "--frames", 1, device=DEVICE, env=env)["status"] == "mismatch"
    assert repro(tmp_path).returncode == 0
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    assert repro(tmp_path).returncode == 1


def test_the_source_stays_whole_if_the_fault_needs_the_rest(tmp_path):
    env = miscompiling("int thrice", "#define twice(x) 7\nint thrice")
    facts, source = report_crowded(tmp_path, CROWDED, device=DEVICE, env=env)
    assert (facts["status"], facts["shrunk"], source) == ("mismatch", None, CROWDED)


def test_a_finding_keeps_its_line_in_a_cut_source(tmp_path):
    racing = CROWDED.replace("o[get_global_id (0)] = thrice", "o[0] = thrice")
    facts, source = report_crowded(tmp_path, racing)
    again = diagnose(tmp_path / "r.zip", "--frames", 1)
    assert "twice" not in source
    for result in facts, again:
        assert "line 45" in result["findings"][0]["description"].lower()


def test_text_stays_text_and_names_stay_private(tmp_path):
    home = tmp_path / "home" / "ada"
    home.mkdir(parents=True)
    (home / "k.h").write_text("#warning ``` <img src=x>\n")
    (home / "a|b.cl").write_text(f'#include "{home}/k.h"\n/* ``` !*/\n'
                                 "kernel void k(global int *o) { o[get_global_id(0) + 1] = 1; }")
    env = {**sabotage("odd-name"), "HOME": str(home)}
    report(tmp_path, home / "a|b.cl", f"--build-options=-I{home} -DQ=a??/b", env=env)
    text = (tmp_path / "report.md").read_text()
    assert r"\<b\>R\&D\</b\>" in text and r"a\|b.cl" in text and "\n````c\n" in text
    with zipfile.ZipFile(tmp_path / "r.zip") as archive:
        everything = b"".join(map(archive.read, archive.namelist())).decode("latin-1")
    for secret in str(tmp_path), "/ada", f"{getpass.getuser()}@", f" {socket.gethostname()} ":
        assert secret not in everything


def test_a_full_disk_loses_nothing(tmp_path):
    (tmp_path / "r.zip").write_text("earlier")
    process = cli("run", CASES / "shared-sum" / "case.sim", "--device", "pocl",
                  "--report", "/dev/full")
    assert process.returncode == 2 and "No space" in process.stderr
    process = cli("show", RELEASED / "report-1-gpu.zip", "--snapshot", tmp_path / "r.zip",
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    assert process.returncode == 2 and (tmp_path / "r.zip").read_text() == "earlier"


def test_version_1_reports_open():
    shown = cli_json("show", RELEASED / "report-1-pocl.zip", env=NO_DRIVER)
    assert (shown["cells_wrong"], shown["recorded_verdict"]) == (4, "compiler")
    assert run(RELEASED / "report-1-pocl.zip", "--frames", 1, device="rusticl")["status"] == "match"
    shown = cli_json("show", RELEASED / "report-1-gpu.zip", env=NO_DRIVER)
    assert "NVIDIA" in shown["device"]["name"] and shown["status"] == "mismatch"


def rewrite(path: Path, change=lambda name, data: (name, data), extra=None):
    with zipfile.ZipFile(RELEASED / "report-1-pocl.zip") as old, \
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(*change(name, old.read(name)))
        if extra is not None:
            new.writestr(extra, "x")
    return path


def link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


def replacing(old, new):
    return {"change": lambda name, data: (name, data.replace(old, new))}


@pytest.mark.parametrize("how, words", [
    ({"extra": "../evil"}, "points outside"),
    ({"extra": "/etc/evil"}, "points outside"),
    ({"extra": link("kernel.h")}, "link"),
    (replacing(b'"report_version" : 1', b'"report_version" : 2'), "newer"),
    (replacing(b"faultline-case 1", b"faultline-case 9"), "newer"),
    (replacing(b"file data/src", b"file /etc/passwd #"), "did not come with"),
    (replacing(b'"recording" : ', b'"recording" : ' + b"[" * 100000), "damaged"),
    ({"change": lambda name, data: (name, data[:200] if "dst" in name else data)}, "do not fit"),
    ({"change": lambda name, data: (name + "x", data)}, "not a Faultline report"),
])
def test_strangers_archives_are_refused(how, words, tmp_path):
    result = cli_json("show", rewrite(tmp_path / "r.zip", **how))
    assert result["exit"] == 2 and words in result["message"]


def test_truncated_oversized_and_repacked(tmp_path):
    path = rewrite(tmp_path / "r.zip", lambda name, data: ("folder/" + name, data))
    assert cli_json("show", path)["cells_wrong"] == 4
    whole = path.read_bytes()
    path.write_bytes(whole[:len(whole) // 2])
    assert "truncated" in cli_json("show", path)["message"]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("bomb", "x")
        archive.filelist[0].file_size = 1 << 40
    assert cli_json("show", path)["exit"] == 2
