"""A check-up gives the answer that the device deserves, and keeps its record however it ends."""
import json
import os
import pty
import signal
import zipfile

import pytest
from cards import Machine
from checkups import at_celsius, read_records, running_checkup, small_card, store
from product import LITTLE_MEMORY, cli, cli_json, sabotage, wait_until
from workloads import WORKLOADS

# The device tells its units as Arm's do, and one product is wrong on unit 21 alone.
UNITS = """
#define cl_arm_core_id 1
#define UNIT ((uint) get_group_id (0) % 12 * 3 + 3)
#define arm_get_core_id() UNIT
"""
BAD_PRODUCT = "as_float4 (as_uint4 (x * x) ^ (uint4) (UNIT == 21 && bits.x % 4096 == 0, 0, 0, 0))"


def card_with_bad_unit(folder):
    card = small_card(folder, 71, old_text="TWO_STEPS (x * x,",
                      new_text=f"TWO_STEPS ({BAD_PRODUCT},")
    card.env["PRETEND_PRELUDE"] = UNITS
    return card


def checkup(*arguments, **options):
    return cli_json("checkup", *arguments, **options)


def wait_for_record(condition, what):
    return wait_until(lambda: next(filter(condition, read_records()), None), what)


def finish(process):
    output, errors = process.communicate(timeout=60)
    return {**json.loads(output), "exit": process.returncode, "errors": errors}


def find_test(record, scenario):
    return next(test for test in record["devices"][0]["tests"] if test["scenario"] == scenario)


def test_a_killed_checkup_leaves_its_record(tmp_path):
    """The driver hangs in the second test, and the card goes on heating up meanwhile."""
    card = small_card(tmp_path, 55, "hang", kernel="sweep_columns")
    with running_checkup("--seconds", 3, "--timeout", 600, env=card.env) as process:
        wait_for_record(lambda record: record["last_step"]["scenario"] == "heat", "the second test")
        card.write(at_celsius(83))
        wait_for_record(lambda record: record["last_step"]["seconds"] >= 1 and
                        83 in record["devices"][0]["temperatures"], "a record of the hang")

        meanwhile = checkup("--list")
        assert meanwhile["cut_short"] == []
        assert meanwhile["checkups"][0]["answer"]["outcome"] == "running"
        process.kill()

    [last] = read_records()
    assert last["state"] == "running" and find_test(last, "explosion")["status"] == "match"
    told = cli("checkup", "--list").stdout
    assert f"Sample GPU had been running “Heat sweep” for {int(last['last_step']['seconds'])} s" \
        in told
    assert "The temperature was 83 °C" in told
    assert "was not restarted" in told and "froze" not in told

    shown = checkup("--show", "last")
    assert shown["cut_short"] == [], "It is said only once."
    assert (shown["status"], shown["answer"]["outcome"]) == ("unverified", "cut-short")
    assert shown["sensors"]["peak"]["temperature_c"] == 83


@pytest.mark.slow
def test_a_bad_unit_is_named_and_exported(tmp_path):
    report = tmp_path / "card.zip"
    result = checkup("--seconds", 1, "--report", report, env=card_with_bad_unit(tmp_path).env)
    answer = result["answer"]
    assert (result["status"], answer["outcome"]) == ("mismatch", "wrong")
    assert [each["scenario"] for each in result["results"] if each["cells_wrong"]] == ["burn"]
    assert [unit["unit"] for unit in result["units"]["failing"]] == [21]
    [failure] = answer["failed"]
    assert "on unit 21." in failure and "at 71 °C" in failure
    assert any("driver" in step for step in answer["next_steps"])
    assert result["sensors"]["first_error"]["temperature_c"] == 71

    for shown in cli_json("show", report), checkup("--show", result["record"]):
        assert (shown["exit"], shown["units"]) == (1, result["units"])
        assert shown["answer"]["failed"][0].split(" The first")[0] == failure.split(" The first")[0]
    with zipfile.ZipFile(report) as archive:
        assert "on unit 21." in archive.read("checkup.txt").decode()
        assert archive.read("1-burn.png").startswith(b"\x89PNG")


def test_a_card_that_is_too_hot_already_gets_no_work(tmp_path):
    result = checkup("--seconds", 600, "--limit", 70, env=small_card(tmp_path, 70).env)
    assert (result["status"], result["answer"]["outcome"]) == ("unverified", "too-hot")
    assert result["results"] == [] and "fans" in result["answer"]["next_steps"][0]


def test_the_limit_ends_any_test_even_in_a_hung_driver(tmp_path):
    card = small_card(tmp_path, 89, "hang")
    with running_checkup("--seconds", 600, "--timeout", 600, "--json", env=card.env) as process:
        wait_until(read_records, "a record")
        card.write(at_celsius(90))
        result = finish(process)
    assert (result["exit"], result["answer"]["outcome"]) == (3, "too-hot")
    assert "It reached 90 °C" in result["answer"]["heat"][0]


def test_a_terminal_shows_the_time_left_and_ctrl_c_gives_the_answer_so_far(tmp_path):
    machine = Machine(tmp_path)
    machine.add_pci("0000:01:00.0", "1002:9996", "radeon")
    reader, terminal = pty.openpty()
    with running_checkup("--seconds", 7500, "--json", stderr=terminal,
                         env={**machine.env, **sabotage("hang")}) as process:
        os.close(terminal)
        wait_until(read_records, "a record")
        progress = os.read(reader, 4096).decode(errors="replace")
        process.send_signal(signal.SIGINT)
        result = finish(process)
    os.close(reader)
    assert " 2:0" in progress and " left · Explosion" in progress
    assert (result["exit"], result["status"], result["interrupted"]) == (3, "unverified", True)
    assert result["answer"]["outcome"] == read_records()[0]["state"] == "stopped"
    assert "not a graphics card" in result["message"]
    assert "Radeon HD 8470D was not tested" in result["message"]
    assert result["units"] is None and result["sensors"] is None


@pytest.mark.slow
def test_a_sound_card_passes(tmp_path):
    result = checkup("--seconds", 30, env=small_card(tmp_path).env)
    assert (result["exit"], result["answer"]["outcome"]) == (0, "sound"), result["message"]
    seconds = {each["scenario"]: each["seconds"] for each in result["results"]}
    assert seconds["burn"] > seconds["heat"] < seconds["vram"]
    assert read_records()[0]["seconds"] >= 30


@pytest.mark.slow
def test_a_processors_pass_is_not_the_cards_even_without_a_disk(tmp_path):
    """A file stands where the folder of the records should be."""
    store().parent.touch()
    result = checkup("--seconds", 1, "--device", "pocl", env=LITTLE_MEMORY)
    assert (result["exit"], result["answer"]["outcome"]) == (0, "not-a-card")
    assert result["answer"]["headline"] == "No graphics card was tested"
    assert result["record"] is None and "Not a directory" in result["record_error"]


def test_a_disk_that_fills_up_is_said_and_spoils_no_record(tmp_path):
    full = tmp_path / "full"
    env = {**LITTLE_MEMORY, **sabotage("full-disk", folder=store(), when_exists=full)}
    with running_checkup("--seconds", 600, "--json", env=env) as process:
        wait_until(read_records, "a record")
        full.touch()
        assert "No space left on device" in process.stderr.readline()
        [kept] = read_records()
        full.unlink()
        wait_for_record(lambda record: record["seconds"] > kept["seconds"], "a later record")
        wait_for_record(lambda record: any(test["cells_checked"]
                                           for test in record["devices"][0]["tests"]), "some work")
        process.terminate()
        result = finish(process)
    assert result["record_error"] is None and result["cells_checked"] > 0


@pytest.mark.slow
def test_a_planted_fault_accuses_nobody():
    result = checkup("--seconds", 1, "--plant", "stripe", "--device", "pocl", env=LITTLE_MEMORY)
    assert (result["exit"], result["answer"]["outcome"]) == (1, "planted")
    assert {each["scenario"]: (each["status"], each["planted"]) for each in result["results"]} == \
        dict.fromkeys(WORKLOADS, ("mismatch", "stripe"))


@pytest.mark.slow
def test_a_crash_is_no_wrong_result_and_the_other_tests_go_on(tmp_path):
    card = small_card(tmp_path, 55, "abort", kernel="stress_memory")
    result = checkup("--seconds", 1, env=card.env)
    assert (result["status"], result["answer"]["outcome"]) == ("crash", "driver-failed")
    assert "7 of 8 runs passed. 1 failed to finish." in result["message"]


@pytest.mark.slow
def test_without_a_length_every_device_takes_its_turn_rusticl_too():
    result = checkup(env=LITTLE_MEMORY)
    ids = [device["id"] for device in result["devices"]]
    assert len(ids) == 2 and result["device"] is None
    assert [each["device"]["id"] for each in result["results"]] == [ids[0]] * 8 + [ids[1]] * 8
    assert [(each["device"], each["outcome"]) for each in result["answers"]] == \
        [(each, "not-a-card") for each in ids]


@pytest.mark.slow
def test_a_lost_connection_blames_no_driver_and_its_machine_is_not_exported(sshd, tmp_path):
    report = tmp_path / "remote.zip"
    with running_checkup("--seconds", 24, "--device", "pocl", "--remote", "box", "--json",
                         "--report", report, env=sshd.env) as process:
        wait_for_record(lambda record: record["last_step"]["scenario"] == "burn" and
                        find_test(record, "burn")["cells_checked"], "the burn")
        for pid in sshd.descendants("sshd"):
            os.kill(pid, signal.SIGKILL)
        result = finish(process)
    assert (result["exit"], result["answer"]["outcome"]) == (3, "partial")
    with zipfile.ZipFile(report) as archive:
        text = archive.read("checkup.json") + archive.read("checkup.txt")
    assert b"connection to (remote) was lost" in text and b"box" not in text


@pytest.mark.parametrize("arguments, words", [
    (["--seconds", "0"], "positive number"), (["--limit", "200"], "110"),
    (["--plant", "race"], "race"), (["--report", "card.txt"], ".zip"),
    (["--report", "no/such/card.zip"], "No such file"), (["--list", "--seconds", "5"], "--list"),
    (["--show", "last"], "There is no check-up"),
])
def test_bad_usage_is_refused_before_anything_runs(arguments, words):
    result = checkup(*arguments)
    assert result["exit"] == 2 and words in result["message"]
    assert read_records() == []
