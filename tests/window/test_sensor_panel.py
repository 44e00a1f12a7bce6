"""A card's sensors in the inspector and on the timeline."""
import math
import os

import pytest
from product import run, sabotage, wait_until
from sensors import HWMON, gpu_metrics, hwmon, sysfs_card

MEMORY = ("--device", "pocl", "--scenario", "memory", "--size", "64x64")


def highest_temperature_row(window):
    """Of the plot's pixels that have the temperature's orange; NaN if there are none."""
    plot = window.pixels_of(window.named("Sensors over the Run", "image"))
    orange = (plot[..., 0] > 230) & (abs(plot[..., 1] - 163) < 25) & (plot[..., 2] < 100)
    rows = orange.any(axis=1).nonzero()[0]
    return rows[0] if len(rows) else math.nan


def test_they_go_on_while_the_driver_hangs_and_end_when_they_go_stale(launch, tmp_path):
    card = sysfs_card(tmp_path, hwmon(temp1_input=41000, temp1_crit=100000))
    window = launch(*MEMORY, "--timeout", 3000,
                    env={**card.env, **sabotage("hang", kernel="stress_memory", after=20)})
    window.text("waiting for the device")
    window.text("The card’s limit: 100 °C")
    assert not [label for label in window.labels() if label == "Power" or label.endswith(" W")]
    assert 20 < highest_temperature_row(window) < 32

    card.write({"ras/umc_err_count": "ue: 0\nce: 7", "gpu_metrics": gpu_metrics(1 << 35),
                **hwmon(temp1_input=99000)})
    window.text("because it was too hot")
    wait_until(lambda: highest_temperature_row(window) < 10, "the line to rise")
    card.write({"ras/umc_err_count": "ue: 0\nce: 9", **hwmon(temp1_input=77000)})
    window.text("corrected 2 new memory errors")
    window.text("2 new ECC errors", "waiting for the device")
    window.text("77 °C")

    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "pipe").replace(card.folder / HWMON / "temp1_input")
    window.text("stopped answering")
    wait_until(lambda: "77 °C" not in window.labels(), "the stale reading to go")
    assert "99 °C" in window.labels()


@pytest.mark.slow
def test_a_bad_frame_keeps_the_readings_of_its_moment(launch, tmp_path):
    card = sysfs_card(tmp_path, hwmon(temp1_input=95000))
    trigger = tmp_path / "faulty"
    window = launch(*MEMORY, env={**card.env, **sabotage("flip", times=1, when_exists=trigger)})
    window.text("95 °C")
    card.write(hwmon(temp1_input=83000))
    wait_until(lambda: window.labels().count("83 °C") == 2, "the panel and the key")
    trigger.touch()
    window.text("at most 1")
    card.write(hwmon(temp1_input=50000))
    wait_until(lambda: "83 °C" not in window.labels(), "the card to cool")
    window.press("Earlier Bad Frame")
    window.text("Looking back")
    assert {"Then", "83 °C", "95 °C"} <= set(window.labels())


@pytest.mark.slow
def test_a_reopened_report_shows_them(launch, tmp_path):
    run("memory", "--size", "64x64", "--frames", 1, "--plant", "bitflip", "--report",
        tmp_path / "r.zip", env=sysfs_card(tmp_path).env)
    window = launch(tmp_path / "r.zip")
    window.text("Recorded on")
    window.text("Then")
    assert window.labels().count("74 °C") == 2


@pytest.mark.slow
def test_a_device_without_sensors_shows_nothing_of_them(launch):
    window = launch(*MEMORY)
    window.text("frames/s")
    assert not [label for label in window.labels() if label == "Sensors" or "°C" in label]
