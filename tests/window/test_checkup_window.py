"""The guided check-up, and past ones."""
import fcntl

import atspi_driver as ui
import pytest
from checkups import (RELEASED, at_celsius, put_record, read_records, read_released, small_card,
                      store)
from product import LITTLE_MEMORY, cli_json, clipboard, sabotage, wait_until, workers_of

pytestmark = pytest.mark.usefixtures("desktop_calls")


def start(window):
    window.activate("checkup")
    button = window.named("Start the Check-up", "push button")
    ui.wait(lambda: button.getState().contains(ui.pyatspi.STATE_SENSITIVE), "a device")
    ui.press(button)
    window.text(" left")


def test_it_asks_before_closing_and_stops_when_too_hot(desktop_calls, launch, tmp_path):
    card = small_card(tmp_path, 57, "hang")
    window = launch("--timeout", 600, env=card.env)
    window.activate("checkup")
    window.text("The card is at 57 °C now")
    start(window)
    window.text("Stops at 90 °C")
    assert desktop_calls[-1][0] == "Inhibit"

    ui.focus(window.dialog(" left"))
    ui.xdo("key", "Escape")
    window.dialog("Stop the Check-up?")
    window.answer("Keep Testing")
    card.write(at_celsius(93))
    window.text("The card got too hot to go on")
    window.text("It reached 93 °C")
    window.text("Kept under Past Results")
    wait_until(lambda: {"Uninhibit", "Notify"} <= {call[0] for call in desktop_calls},
               "a notification, and suspend to be allowed again")
    wait_until(lambda: len(workers_of(window.process.pid)) <= 1, "only the sensors' worker")

    window.press("Export…")
    window.save_as(tmp_path / "hot.zip")
    window.text("The result was exported")
    assert cli_json("show", tmp_path / "hot.zip")["answer"]["outcome"] == "too-hot"


def test_the_next_start_says_what_was_running(launch, tmp_path):
    record = {**read_released(), "state": "running", "boot_id": "an earlier one"}
    put_record("frozen", record, tmp_path / "STATE")
    put_record("newer", {"checkup_version": 2}, tmp_path / "STATE")
    window = launch("--scenario", "heat", "--size", 32)
    window.dialog("had been running “Card memory”", "81 °C at most", "may have frozen")
    assert read_records(tmp_path / "STATE")[0]["state"] == "cut-short"

    window.press("Copy")
    wait_until(lambda: b"errors are on unit 21" in clipboard("UTF8_STRING"), "the copied text")
    window.press("Back")
    window.press("Past Results")
    window.text("format version 2")
    ui.click(window.named("This card gave wrong results", "list item"))
    ui.focus(window.dialog("errors are on unit 21"))

    # The check-up's window is modal, and must not block the help.
    ui.xdo("key", "F1")
    window.dialog("Keep the answer")
    window.text("docs/check-up.md")
    ui.click(window.named("The heatmap", "list item"))
    ui.focus(window.dialog("What a pattern suggests"))
    ui.xdo("key", "Escape")

    window.dialog("errors are on unit 21")
    window.press("Back")
    window.text(" · Sample GPU")
    for answer, records in ("Cancel", 2), ("Delete", 1):
        window.press("Delete Result…")
        window.dialog("Delete This Result?")
        window.answer(answer)
        wait_until(lambda: window.application.childCount == 2, "the question to close")
        wait_until(lambda: len(read_records(tmp_path / "STATE")) == records, "the store")
    wait_until(lambda: not any(" · Sample GPU" in label for label in window.labels()),
               "the row to go")
    # The exported text was unpacked there by the test, so it is not Faultline's to delete.
    assert [path.name for path in (store(tmp_path / "STATE") / "frozen").iterdir()] == [
        "checkup.txt"]


@pytest.mark.slow
def test_a_running_checkup_is_not_deleted(launch, tmp_path):
    record = put_record("running", {**read_released(), "state": "running"}, tmp_path / "STATE")
    with open(record.with_name("lock"), "w", encoding="ascii") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        window = launch("--scenario", "heat", "--size", 32)
        window.activate("checkup")
        window.press("Past Results")
        window.press("Delete Result…")
        window.dialog("Delete This Result?")
        window.answer("Delete")
        window.dialog("This check-up is still running")
    assert record.exists()


@pytest.mark.slow
def test_an_exported_checkup_opens(launch):
    window = launch(RELEASED)
    ui.focus(window.dialog("This card gave wrong results"))
    ui.xdo("key", "Escape")
    window.wait_for_no_dialog()
    window.activate("open-path", ui.GLib.Variant("ay", bytes(RELEASED) + b"\0"))
    window.dialog("errors are on unit 21")
    window.press("Burn: Wrong")
    window.text("805 wrong results;")


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["quit", "signal"])
def test_leaving_is_no_freeze(ending, launch, tmp_path):
    window = launch("--device", "pocl", "--timeout", 600, env=sabotage("hang"))
    start(window)
    if ending == "quit":
        ui.focus(window.dialog(" left"))
        ui.xdo("key", "ctrl+q")
        window.dialog("Stop the Check-up?")
        window.answer("Stop Testing")
        assert window.process.wait(60) == 0, window.errors.read_text()
    else:
        window.close()
    assert [record["state"] for record in read_records(tmp_path / "STATE")] == ["stopped"]


def test_a_square_of_the_checkup_opens_its_run(launch):
    env = {**LITTLE_MEMORY, **sabotage("flip", kernel="stress_memory", after=9, times=1)}
    window = launch("--device", "pocl", "--scenario", "heat", env=env)
    start(window)
    ui.wait(lambda: "This device gave wrong results" in window.labels(), "the answer", 180)
    window.press("Memory stress: Wrong")
    window.text("Looking back at frame 10")
    window.text("at most 1")
