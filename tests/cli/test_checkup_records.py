"""Past check-ups open again, and a record that is not whole is never read as a pass."""
import copy
import json
import random
import zipfile

import pytest
from checkups import RELEASED, put_record, read_records, read_released
from product import cli, cli_json


def show(record, tmp_path):
    (tmp_path / "checkup.json").write_text(json.dumps(record))
    return cli_json("show", tmp_path / "checkup.json")


def change_test(record, scenario, **changes):
    next(test for test in record["devices"][0]["tests"] if test["scenario"] == scenario).update(
        changes)
    return record


def make_sound():
    return change_test(read_released(), "burn", status="match", cells_wrong=0, units=None)


def test_the_released_checkup_opens():
    result = cli_json("show", RELEASED)
    assert (result["exit"], result["answer"]["outcome"]) == (1, "wrong")
    assert result["units"]["failing"][0]["unit"] == 21
    assert result["checkup"] == read_released()
    assert "on unit 21." in cli("show", RELEASED).stdout


def test_a_past_checkup_is_exported_whole_and_opens_after_repacking(tmp_path):
    put_record("20260102-030405-sample", read_released())
    assert cli("checkup", "--show", "20260102", "--report", tmp_path / "a.zip").returncode == 1
    with zipfile.ZipFile(RELEASED) as released, zipfile.ZipFile(tmp_path / "a.zip") as exported, \
            zipfile.ZipFile(tmp_path / "b.zip", "w") as repacked:
        assert exported.namelist() == released.namelist()
        assert exported.read("1-burn.png") == released.read("1-burn.png")
        for name in exported.namelist():
            repacked.writestr(f"my card/{name}", exported.read(name))
    assert cli_json("show", tmp_path / "b.zip")["checkup"] == read_released()


def test_a_restart_is_told_as_a_possible_freeze():
    put_record("a", {**make_sound(), "state": "running", "boot_id": "an earlier one"})
    [news] = cli_json("checkup", "--list")["cut_short"]
    assert "has been restarted since. It may have frozen" in news["answer"]["summary"]
    assert news["status"] == "unverified"
    [kept] = read_records()
    assert (kept["state"], kept["restarted"]) == ("cut-short", "yes") and "boot_id" not in kept


def test_records_that_cannot_be_read_are_named_and_left_alone():
    running = {**read_released(), "state": "running"}
    paths = [put_record("newer", {**running, "checkup_version": 2}),
             put_record("cut", json.dumps(running)[:900]),
             put_record("changed", {**running, "devices": []})]
    put_record("whole", read_released())
    before = [path.read_bytes() for path in paths]
    listed = {each["id"]: each for each in cli_json("checkup", "--list")["checkups"]}
    assert "format version 2" in listed["newer"]["message"]
    assert "damaged or cut off" in listed["cut"]["message"]
    assert "“devices” is missing or wrong" in listed["changed"]["message"]
    assert listed["whole"]["status"] == "mismatch"
    assert cli_json("checkup", "--show", "newer")["exit"] == 2
    assert [path.read_bytes() for path in paths] == before


def with_device(**changes):
    record = make_sound()
    record["devices"][0].update(changes)
    return record


@pytest.mark.parametrize("make, outcome, exit_status", [
    (make_sound, "sound", 0),
    (lambda: with_device(is_card=False), "not-a-card", 0),
    (lambda: with_device(too_hot=True), "too-hot", 3),
    (lambda: {**with_device(complete=False), "state": "stopped"}, "stopped", 3),
    (lambda: with_device(sensors={"peak": {"ecc_uncorrected": 1}, "new_ecc_uncorrected": 1}),
     "memory-errors", 3),
    (lambda: change_test(make_sound(), "vram", status="unsupported"), "partial", 3),
    (lambda: change_test(make_sound(), "vram", status="error"), "partial", 3),
    (lambda: change_test(make_sound(), "burn", cells_checked=0), "partial", 3),
    (lambda: change_test(make_sound(), "heat", status="timeout", driver_failed=True),
     "driver-failed", 3),
    (lambda: {**read_released(), "planted": "noise"}, "planted", 1),
])
def test_only_a_whole_clean_run_is_a_pass(make, outcome, exit_status, tmp_path):
    result = show(make(), tmp_path)
    assert (result["answer"]["outcome"], result["exit"]) == (outcome, exit_status)


@pytest.mark.parametrize("suspect, blame, first_step", [
    ("unit", "point to the hardware", "overclocking"),
    ("driver", "point to the driver", "newest driver"),
    ("unknown", "hardware or from its driver", "overclocking"),
])
def test_the_advice_follows_the_evidence(suspect, blame, first_step, tmp_path):
    record = change_test(read_released(), "burn", suspect=suspect)
    steps = show(record, tmp_path)["answer"]["next_steps"]
    assert blame in steps[0] and first_step in steps[1]


@pytest.mark.parametrize("suspect, blame", [("repeatable", "driver may well be at fault"),
                                            ("unknown", "hardware or from its driver")])
def test_a_rare_error_in_a_scenario_does_not_point_to_the_driver(suspect, blame, tmp_path):
    record = change_test(make_sound(), "heat", status="mismatch", cells_wrong=1, errors="",
                         suspect=suspect, first_error_seconds=2)
    assert blame in show(record, tmp_path)["answer"]["next_steps"][0]


def test_a_processors_pass_does_not_hide_the_cards_failure(tmp_path):
    record = read_released()
    record["devices"].insert(0, with_device(id="cpu", is_card=False, sensors=None)["devices"][0])
    result = show(record, tmp_path)
    assert [answer["outcome"] for answer in result["answers"]] == ["not-a-card", "wrong"]
    assert result["answer"] == result["answers"][1] and result["units"] is not None


def list_places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], (dict, list)):
            yield from list_places(node[key])


def test_no_damage_turns_a_failure_into_a_pass():
    dice = random.Random(1)
    values = [None, -1, 1e300, 2**63 - 1, "", "\ud800\x1b[2J", "../x", [], [[]], {}, True]
    released = read_released()
    for number in range(300):
        record = copy.deepcopy(released)
        node, key = dice.choice(list(list_places(record)))
        node[key] = dice.choice(values)
        put_record(str(number), record)
    listed = cli_json("checkup", "--list")["checkups"]
    assert len(listed) == 300
    assert {each["status"] for each in listed} == {"mismatch", "error"}
    assert "\x1b" not in cli("checkup", "--list").stdout
