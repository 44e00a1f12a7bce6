"""What `meson install` puts on a machine, and the translations."""
import re
import subprocess
import zipfile

import pytest
from product import BUILD, CASES, CLI, HOST_PROGRAM, ROOT, WINDOW, cli, environment, make_locale

APP = "org.faultline.Faultline"
COMMANDS = "devices scenarios run diagnose explain show capture checkup bench".split()


def output(*command, env=None, **options):
    process = subprocess.run(command, capture_output=True, text=True, check=False,
                             env=environment(env), **options)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout + process.stderr


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Not the one that the build was made for."""
    stage = tmp_path_factory.mktemp("an installation")
    output("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", stage)
    return next(stage.glob("**/bin")).parent


def test_it_works_from_any_prefix(prefix, tmp_path):
    program = prefix / "bin" / "faultline-cli"
    assert "Identisch" in output(program, "run", "heat", "--frames=1", "--device=pocl",
                                 "--snapshot=a.bmp", cwd=tmp_path, env=make_locale("de_DE"))
    subprocess.run([program, "capture", "--output=.", HOST_PROGRAM, "buffers"], cwd=tmp_path,
                   capture_output=True, check=False)
    assert (tmp_path / "a.bmp").exists() and (tmp_path / "add-1.case").exists()


def test_the_manual_is_installed_with_its_examples(prefix):
    for name in "README.md", "docs/images/window.png", "data/examples/missing-barrier.case":
        assert (prefix / "share/doc/faultline" / name).read_bytes() == (ROOT / name).read_bytes()


def test_the_parser_is_found_and_needs_no_headers(prefix, tmp_path):
    (tmp_path / "k.cl").write_text('kernel void k (void) { printf ("%v2hlf", (float2) M_PI_F); }')
    assert "3.141593,3.141593" in output(
        prefix / "bin" / "faultline-cli", "run", tmp_path / "k.cl", "--frames=1",
        "--device=rusticl", "--set=global=64")
    for program in "faultline", "faultline-cli", "faultline-worker":
        assert "libclang" not in output("readelf", "-d", prefix / "bin" / program)


def test_the_desktop_files_are_valid(prefix):
    share = prefix / "share"
    assert output("desktop-file-validate", share / "applications" / f"{APP}.desktop") == ""
    # The project has no web page to name.
    remarks = subprocess.run(["appstreamcli", "validate", "--no-net", "--no-color",
                              share / "metainfo" / f"{APP}.metainfo.xml"],
                             capture_output=True, text=True, check=False, env=environment()).stdout
    assert "alidation" in remarks
    assert [line for line in remarks.splitlines()
            if line.startswith(("E:", "W:")) and "url-homepage" not in line] == []
    assert output("glib-compile-schemas", "--strict", "--dry-run", share / "glib-2.0/schemas") == ""
    output("update-mime-database", share / "mime")
    assert "text/x-faultline-case" in output(
        "gio", "info", "-a", "standard::content-type", ROOT / "data" / "examples" / "life.case",
        env={"XDG_DATA_DIRS": str(share)})
    for icon in f"scalable/apps/{APP}.svg", f"symbolic/apps/{APP}-symbolic.svg":
        output("xmllint", "--noout", share / "icons" / "hicolor" / icon)


def test_the_manuals_are_valid_and_name_every_option(prefix):
    assert re.findall(r"^  ([a-z]+) ", output(CLI, "--help"), re.MULTILINE) == COMMANDS
    helps = {"faultline": output(WINDOW, "--help"), "faultline-worker": "--remote",
             "faultline-cli": "".join(output(CLI, command, "--help") for command in COMMANDS)}
    for name, text in helps.items():
        page = prefix / "share" / "man" / "man1" / f"{name}.1"
        assert output("groff", "-t", "-man", "-ww", "-z", page) == ""
        assert "--remote" in text
        assert set(re.findall(r"--[a-z-]+", text)) <= \
            set(re.findall(r"--[a-z-]+", page.read_text().replace("\\-", "-")))


@pytest.mark.parametrize("line, completion", [
    ("faultline-cli dia", "diagnose"), ("faultline-cli run he", "heat"),
    ("faultline-cli run heat --snapshot-", "--snapshot-dir"), ("faultline --plant no", "noise"),
    ("faultline --device rus", "rusticl/")])
def test_completion(prefix, line, completion):
    script = ('. "$1"; COMP_WORDS=($2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); '
              '_faultline "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; '
              'echo "${COMPREPLY[@]}"')
    [word] = output("bash", "-c", script, "-", prefix / "share/bash-completion/completions" /
                    line.split()[0], line, env={"PATH": f"{prefix}/bin:/usr/bin:/bin"}).split()
    assert word.startswith(completion)


@pytest.mark.parametrize("language", ["de", "ru"])
def test_the_translations_are_complete(language, tmp_path):
    output("xgettext", "--from-code=UTF-8", "-f", "po/POTFILES", "-k_", "-kN_", "-kC_:1c,2",
           "-o", tmp_path / "pot", cwd=ROOT)
    catalogue = ROOT / "po" / f"{language}.po"
    output("msgcmp", catalogue, tmp_path / "pot")
    output("msgfmt", "--check", "-o", tmp_path / "mo", catalogue)
    assert "achine-translated" in catalogue.read_text()


def test_json_and_files_ignore_the_locale(tmp_path):
    arguments = ("run", CASES / "fma-cancel" / "case.sim", "--device", "pocl", "--frames", 1,
                 "--set", "tolerance=0.5 ulp, 1.5e-9 absolute")
    plain, russian = (re.sub(r'"seconds" : .*', "", cli(*arguments, "--json", env=env).stdout)
                      for env in ({}, make_locale("ru_RU")))
    assert plain == russian and '"status" : "mismatch"' in plain

    assert "Сохранено" in cli(*arguments, "--report", tmp_path / "r.zip",
                              env=make_locale("ru_RU")).stdout
    with zipfile.ZipFile(tmp_path / "r.zip") as archive:
        for name in "report.json", "report.md", "case.case", "repro.c":
            assert not re.search("[а-я]", archive.read(name).decode())
        assert b"1.5e-09" in archive.read("case.case")
