"""The burn in the window."""
from product import fault_coloured, wait_until
from sensors import HWMON, sysfs_card


def test_it_waits_to_be_asked_names_the_tile_and_stops_when_too_hot(launch, tmp_path):
    card = sysfs_card(tmp_path)
    window = launch("--device", "gpu", "--scenario", "heat", "--size", 64, "--plant", "bitflip",
                    env={**card.env, "POCL_MAX_WORK_GROUP_SIZE": "4"})
    window.text("frames/s")
    window.select_scenario("Burn")
    window.text("Run the Device at Full Power")
    window.press("Start")
    window.text("errors are in work-group")
    window.text("The burn stops at 90 °C")
    wait_until(lambda: fault_coloured(window.canvas()).any(), "a marked tile")
    window.press("Next Wrong Tile")
    window.text("Frame 1", "61 °C")
    card.write({HWMON + "temp1_input": 93000})
    window.text("Stopped to Protect the Card")
    window.text("stopped at 93 °C", "wrong results")
