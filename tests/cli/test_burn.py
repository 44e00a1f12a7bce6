"""The burn passes a sound device, fails a wrong one, and says where the errors are."""
import json
import subprocess

import pytest
from cards import pose
from product import (CLI, cli_json, diagnose, environment, marked, oclgrind, run, sabotage,
                     wait_until)
from sensors import HWMON, sysfs_card

WORKS = ["fma", "float", "integer", "double", "local", "atomics"]

# The device then tells its units as Arm's do. They have the numbers 3, 6 … 36.
UNITS = """
#define cl_arm_core_id 1
#define UNIT ((uint) get_group_id (0) % 12 * 3 + 3)
#define arm_get_core_id() UNIT
"""


def burn(*arguments, frames=2, **options):
    return run("burn", "--frames", frames, *arguments, **options)


def card_with_units(prelude=UNITS, **changes):
    """Groups of 4 keep a launch that is meant for a GPU short on a processor."""
    return {**pose(), **sabotage("none", **changes), "PRETEND_PRELUDE": prelude,
            "POCL_MAX_WORK_GROUP_SIZE": "4"}


def count_works(result):
    return {work["work"]: work["errors"] for work in result["burn"]["works"]}


def test_a_sound_device_passes_every_kind_of_work():
    result = burn(frames=6)
    assert result["status"] == "match", result["message"]
    assert count_works(result) == dict.fromkeys(WORKS, 0)
    assert result["units"] is None and result["burn"]["work_groups"]["failing"] == []
    assert result["burn"]["limit_celsius"] is None


@pytest.mark.slow
def test_rusticl_has_no_double():
    result = burn(frames=6, device="rusticl")
    assert result["status"] == "match", result["message"]
    assert list(count_works(result)) == ["float", "integer", "local", "atomics"]
    assert burn(settings=["work=double"], device="rusticl")["status"] == "unsupported"


def test_the_kernels_are_clean(tmp_path):
    log = tmp_path / "log"
    result = burn(frames=6, device="0", env=oclgrind(log))
    assert result["status"] == "match"
    assert list(count_works(result)) == ["float", "integer", "double", "local", "atomics"]
    assert log.read_text() == ""


@pytest.mark.parametrize("load", ["pulsed", pytest.param("ramped", marks=pytest.mark.slow)])
def test_a_changing_load_is_checked_too(load):
    result = burn("--plant", "bitflip", settings=[f"load={load}", "work=integer"])
    assert result["status"] == "mismatch"
    assert {error["load"] for error in result["burn"]["errors"]} == {load}


def test_a_fault_of_one_unit_is_traced_to_it(tmp_path):
    """The lowest bit of one product is wrong, on that unit alone."""
    product = "as_float4 (as_uint4 (x * x) ^ (uint4) (UNIT == 21 && bits.x % 4096 == 0, 0, 0, 0))"
    env = card_with_units(old_text="TWO_STEPS (x * x,", new_text=f"TWO_STEPS ({product},")
    result = burn("--view", "diff", "--snapshot", tmp_path / "diff.bmp", frames=8,
                  settings=["work=float"], device="gpu", env=env)
    [failing] = result["units"]["failing"]
    assert result["units"]["tested"] == 12
    assert (failing["unit"], failing["errors"]) == (21, result["cells_wrong"])
    assert result["burn"]["spread"] == "one-unit"
    assert f"All {failing['errors']} errors are on unit 21." in result["burn"]["reading"]
    repeat = result["burn"]["errors"][0]["repeat"]
    assert repeat["wrong_here"] > 0 and repeat["right_elsewhere"] > 0 == repeat["wrong_elsewhere"]
    assert list(marked(tmp_path / "diff.bmp").ravel().nonzero()[0]) == [6]


def test_a_compiler_that_refuses_to_tell_units_does_not_stop_it():
    env = card_with_units("#define cl_arm_core_id 1\n#define arm_get_core_id() no such thing\n")
    result = burn(settings=["work=integer"], device="gpu", env=env)
    assert result["status"] == "match" and result["units"] is None


@pytest.mark.parametrize("work, old, new", [
    ("float", "x - 1.99f", "x - 1.9900001f"),
    ("float", "x - 1.99f", "x - NAN"),
    pytest.param("double", "(double2) -1.99)", "(double2) NAN)", marks=pytest.mark.slow),
    pytest.param("atomics", "atomic_add (tally,", "atomic_or (tally,", marks=pytest.mark.slow),
    pytest.param("local", "row[id] = bits", "row[id] = bits | 1", marks=pytest.mark.slow),
    pytest.param("integer", "*slot = left", "*slot = left | 1", marks=pytest.mark.slow)])
def test_an_answer_that_is_always_wrong_fails_and_blames_no_part(work, old, new):
    result = burn(settings=[f"work={work}"], env=sabotage("none", old_text=old, new_text=new))
    assert result["status"] == "mismatch" and result["cells_wrong"] == result["cells_checked"]
    assert result["burn"]["spread"] == "alike"


def test_a_launch_that_does_nothing_fails():
    result = burn(frames=4, settings=["work=integer"],
                  env=sabotage("skip-launch", after=2, times=1))
    assert (result["status"], result["burn"]["spread"]) == ("mismatch", "missing")


def test_bad_memory_is_not_taken_for_a_bad_unit():
    env = {**card_with_units(), **sabotage("flip", kernel="burn_integer", byte=80)}
    result = burn(frames=8, settings=["work=integer"], device="gpu", env=env)
    assert result["burn"]["spread"] == "one-place"
    assert len(result["units"]["failing"]) > 1


def test_one_error_accuses_no_unit():
    env = {**card_with_units(), **sabotage("flip", kernel="burn_integer", times=1)}
    result = burn(settings=["work=integer"], device="gpu", env=env)
    assert (result["cells_wrong"], result["burn"]["spread"]) == (1, "few")


def hot_card(folder, **files):
    card = sysfs_card(folder, **files)
    card.env["POCL_MAX_WORK_GROUP_SIZE"] = "4"
    return card


def test_a_card_that_is_too_hot_is_not_worked(tmp_path):
    result = burn(settings=["limit=60", "work=integer"], device="gpu", env=hot_card(tmp_path).env)
    assert (result["status"], result["cells_checked"]) == ("unverified", 0)
    assert "61 °C" in result["message"] and "60 °C" in result["message"]


def test_each_error_has_its_readings(tmp_path):
    result = burn("--plant", "bitflip", settings=["work=integer"], device="gpu",
                  env=hot_card(tmp_path).env)
    assert result["burn"]["limit_celsius"] == 90
    assert result["burn"]["errors"][0]["sensors"]["temperature_c"] == 61


@pytest.mark.parametrize("value, words", [
    (95000, "stopped at 95 °C"), pytest.param("", "no longer be read", marks=pytest.mark.slow)])
def test_it_stops_when_the_card_gets_too_hot_or_its_sensor_fails(tmp_path, value, words):
    card = hot_card(tmp_path, files={HWMON + "name": "amdgpu", HWMON + "temp1_input": 50000})
    command = [CLI, "run", "burn", "--device=gpu", "--set=work=integer", "--seconds=100", "--json",
               "--sequence", tmp_path / "frames"]
    with subprocess.Popen(command, env=environment(card.env), stdout=subprocess.PIPE) as process:
        wait_until(lambda: list(tmp_path.glob("frames/*.bmp")), "a frame")
        card.write({HWMON + "temp1_input": value})
        result = json.load(process.stdout)
    assert (process.returncode, result["status"]) == (3, "unverified")
    assert words in result["message"] and result["cells_checked"] > 0


def test_a_burn_that_was_too_hot_is_not_diagnosed_as_sound(tmp_path):
    result = diagnose("burn", settings=["limit=60"], device="gpu", env=hot_card(tmp_path).env)
    assert (result["verdict"], result["exit"]) == ("inconclusive", 3)


def test_a_bad_unit_is_diagnosed_as_hardware():
    """Only the burn's kernel has the fault, so no other test can find it."""
    env = card_with_units(old_text="(uint4) 11)", new_text="(uint4) (11 + (UNIT == 21)))",
                          platform="Portable")
    result = diagnose("burn", settings=["work=integer"], device="gpu", env=env)
    assert (result["verdict"], result["causes"]) == ("hardware", ["compute"])
    assert "on unit 21" in json.dumps(result["experiments"])


@pytest.mark.slow
def test_a_miscompiled_burn_is_not_blamed_on_the_hardware():
    env = sabotage("none", old_text="(uint4) 11)", new_text="(uint4) 12)", platform="Portable")
    assert diagnose("burn", settings=["work=integer"], env=env)["verdict"] == "inconclusive"


@pytest.mark.slow
def test_a_sound_burn_is_diagnosed_as_sound():
    assert diagnose("burn", "--frames", 6)["verdict"] == "none"


@pytest.mark.slow
def test_its_report_opens_without_a_device_and_runs_again(tmp_path):
    path = tmp_path / "r.zip"
    burn("--plant", "stripe", "--report", path, settings=["work=atomics"])
    shown = cli_json("show", path, env={"OCL_ICD_VENDORS": str(tmp_path)})
    assert (shown["status"], shown["scenario"], shown["cells_wrong"]) == ("mismatch", "burn", 3)
    assert run(path, "--frames", 1)["status"] == "mismatch"


@pytest.mark.slow
def test_the_case_of_a_sound_burn_passes(tmp_path):
    path = tmp_path / "r.zip"
    burn("--report", path)
    assert run(path, "--frames", 1)["status"] == "match"
