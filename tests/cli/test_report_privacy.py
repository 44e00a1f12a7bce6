"""A report names none of its author's folders, and holds the program exactly as it is."""
import json
import zipfile

from product import cli_json, run

DIVIDING = """kernel void k(global int *out)
{
  int i = get_global_id(0), x = i * 12, tmp = 3, root = 2, home = 2, n = 2, media = 1;
  out[i] = x/tmp + (x+1)/tmp + (x+1)/root + (x+1)/home/n + (x)/media/n + HALF;
  out[i + 1] += 0; /* See /home/n/notes. */
}
"""
CASE = """faultline-case 1
[case]
name: {home}/blur
source-name: {home}/private/k.cl
options: -I {home}/a -I{real}/b -I/srv/ada/d -DKEPT=(8)/home/n
[buffer o]
type: int
shape: 8
[launch]
kernel: k
global: 8
argument: buffer o
[source]
#include "k.h"
#line 2 "{home}/private/k.cl"
kernel void k(global int *o) {{ o[get_global_id(0) + 1] = 1; }}
"""


def unpack(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode("latin-1") for name in archive.namelist()}


def test_the_program_is_never_rewritten(tmp_path):
    (tmp_path / "k.cl").write_text(DIVIDING)
    option = "-DHALF=(4)/home/n"
    run(tmp_path / "k.cl", "--frames", 1, "--build-options=" + option,
        "--report", tmp_path / "r.zip")
    files = unpack(tmp_path / "r.zip")
    assert files["kernel.cl"] == DIVIDING
    for name in "case.case", "piglit.cl", "report.md":
        assert DIVIDING in files[name] and option in files[name]
    assert option in files["repro.c"] and option in files["case.sim"]


def test_no_file_names_a_folder(tmp_path):
    """The home folder is a link, and its name ends in a slash."""
    real, home = tmp_path / "disk" / "ada", tmp_path / "lovelace"
    (real / "a").mkdir(parents=True)
    (real / "work").mkdir()
    home.symlink_to(real)
    (real / "a" / "k.h").write_text("#define NAME <other.h>\n#include NAME\n")
    (real / "a" / "other.h").write_text("#warning from a header that the driver found\n")
    case = real / "work" / "k.case"
    case.write_text(CASE.format(home=home, real=real))
    run(case, "--frames", 1, "--report", tmp_path / "r.zip", env={"HOME": f"{home}/"})

    files = unpack(tmp_path / "r.zip")
    for name, text in files.items():
        for secret in str(tmp_path), "/ada", "lovelace", "private":
            assert secret not in name + text, name
    facts = json.loads(files["report.json"])
    assert "other.h" in facts["build_log"] and "-DKEPT=(8)/home/n" in files["case.case"]
    assert [(each["file"], each["line"]) for each in facts["findings"]] == [("k.cl", 2)]
    assert cli_json("show", tmp_path / "r.zip")["status"] == "mismatch"
