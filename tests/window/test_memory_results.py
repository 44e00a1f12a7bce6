"""A memory test's result is kept, and is never discarded without a question."""
import atspi_driver as ui
from product import fault_coloured, sabotage, wait_until, workers_of

QUESTION = "Discard the Test’s Result?"


def find_one_error(launch, tmp_path):
    """A later test finds none, so the error on show can only be the first test's."""
    trigger = tmp_path / "faulty"
    trigger.touch()
    window = launch("--device", "pocl", "--scenario", "vram", "--set", "amount=32M",
                    env=sabotage("flip", kernel="write_pattern", after=2, times=1, byte=-4,
                                 when_exists=trigger))
    window.text("1 memory error")
    trigger.unlink()
    return window


def assert_result_is_on_show(window):
    window.text("Stopped after")
    labels = window.labels()
    assert "1 memory error" in labels and "at most 1" in labels
    wait_until(lambda: fault_coloured(window.canvas()).any(), "the marked tile")


def decline(window):
    window.dialog(QUESTION)
    window.answer("Cancel")
    window.wait_for_no_dialog()


def test_it_outlasts_a_diagnosis_a_checkup_and_another_scenario(launch, tmp_path):
    window = find_one_error(launch, tmp_path)
    window.press("Diagnose")
    window.text("Diagnosing…")
    window.press("Cancel")
    window.text("was cancelled")
    assert_result_is_on_show(window)

    window.press("Check-up")
    window.press("Start the Check-up")
    window.text(" left")
    window.press("Stop")
    ui.focus(window.dialog("stopped early"))
    ui.xdo("key", "Escape")
    window.wait_for_no_dialog()
    assert_result_is_on_show(window)

    window.select_scenario("Heat sweep")
    window.text("Identical to the CPU")
    window.select_scenario("Card memory")
    assert_result_is_on_show(window)
    window.text("save your work")
    wait_until(lambda: not workers_of(window.process.pid), "no worker")

    window.press("Start Again")
    decline(window)
    assert_result_is_on_show(window)
    window.press("Start Again")
    window.dialog("1 memory error")
    window.answer("Discard")
    window.text("No memory errors")


def test_whatever_would_discard_it_asks_first(launch, tmp_path):
    window = find_one_error(launch, tmp_path)
    window.activate("play")
    window.text("Paused")
    [worker] = workers_of(window.process.pid)

    for action in "reset", "clear":
        window.activate(action)
        decline(window)
    window.choose("Plant a fault", "Stripe")
    decline(window)
    ui.focus(window.frame)
    window.type_into("Amount", "64M")
    decline(window)
    assert window.named("Amount", "text").queryText().getText(0, 9) == "32M"
    window.keys("ctrl+q")
    decline(window)
    window.text("1 memory error")
    assert workers_of(window.process.pid) == [worker]

    window.keys("ctrl+q")
    window.dialog(QUESTION)
    window.answer("Discard")
    assert window.process.wait(60) == 0
