"""The heat scenario keeps neither expected values nor pivots, and still finds every fault."""
import pytest
from product import pretend_gpu, run, sabotage


@pytest.mark.parametrize("shim", [sabotage, pretend_gpu])
def test_a_damaged_pivot_is_found_and_repaired(shim):
    result = run("heat", "--size", "60x50", "--frames", 70,
                 env=shim("flip", kernel="sweep_columns", after=64, times=1, argument=3, byte=40))
    [cell] = result["wrong_cells"]
    assert (result["first_bad_frame"], result["frames_wrong"]) == (65, 1)
    assert (cell["buffer"], cell["x"], cell["y"]) == ("column_pivots", 10, 0)


def test_a_wrong_pivot_of_the_device_is_found_though_the_temperatures_are_right():
    result = run("heat", "--size", "60x50", "--frames", 5, settings=["pivots=device"],
                 env=sabotage("flip", kernel="sweep_rows", after=2, times=1, argument=3, byte=40))
    [cell] = result["wrong_cells"]
    assert (result["first_bad_frame"], cell["buffer"], cell["x"]) == (3, "row_pivots", 10)


def test_every_buffer_of_every_step_is_counted():
    """Each step has an input, an output and stamps; frames 1 and 65 read five constants too."""
    result = run("heat", "--size", "60x50", "--frames", 66, env=pretend_gpu())
    assert result["cells_checked"] == 66 * (4 * 3000 + 60 + 50) + 2 * 5 * 3000
