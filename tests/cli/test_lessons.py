"""The scenarios that each show one kind of fault: branches, matmul and precision."""
import pytest
from product import marked, oclgrind, run, sabotage
from workloads import CHOICES

DEVICES = pytest.mark.parametrize("device", ["pocl", "rusticl"])


@DEVICES
@pytest.mark.parametrize("form", CHOICES["branches"]["form"])
def test_every_form_of_the_search_passes(form, device):
    result = run("branches", "--frames", 5, settings=[f"form={form}"], device=device)
    assert result["status"] == "match", result["message"]


def test_a_lost_second_mark_shows_in_its_band_alone(tmp_path):
    old_compiler = sabotage("none", old_text="marks[x - 1] = END;\n  goto", new_text="goto")
    result = run("branches", "--frames", 1, "--snapshot", tmp_path / "a.bmp", "--view", "diff",
                 env=old_compiler)
    assert result["status"] == "mismatch"
    assert {(cell["expected"], cell["actual"]) for cell in result["wrong_cells"]} == {("-0.6", "0")}
    rows = marked(tmp_path / "a.bmp").any(axis=1).nonzero()[0]
    assert 50 <= rows.min() and rows.max() <= 104


@pytest.mark.parametrize("size", ["4", "17x33", "700"])
def test_products_of_any_size(size):
    assert run("matmul", "--size", size, "--frames", 2)["status"] == "match"


@DEVICES
@pytest.mark.parametrize("variant", ["wrong-index", "uninitialised", "no-barrier"])
def test_deliberate_mistakes_are_wrong_and_labelled(variant, device):
    result = run("matmul", "--frames", 3, settings=[f"variant={variant}"], device=device)
    assert (result["status"], result["deliberate_mistake"]) == ("mismatch", variant)
    assert "deliberate" in result["message"]


def test_a_planted_race():
    result = run("matmul", "--frames", 3, "--plant", "race")
    assert (result["status"], result["planted"]) == ("mismatch", "race")
    assert run("heat", "--plant", "race")["exit"] == 2


@pytest.mark.parametrize("variant, finding", [("no-barrier", "data race"),
                                              ("uninitialised", "Uninitialized")])
def test_oclgrind_agrees_about_the_mistakes(variant, finding, tmp_path):
    run("matmul", "--size", 20, "--frames", 1, "--timeout", 200, settings=[f"variant={variant}"],
        device="oclgrind", env=oclgrind(tmp_path / "log"))
    assert finding in (tmp_path / "log").read_text()


def test_fused_digits_are_named_and_permitted():
    result = run("precision", "--frames", 1)
    assert result["status"] == "rounding"
    for words in ("5.272612559188061227e-08", "5.272612557671862987e-08", "FP_CONTRACT OFF"):
        assert words in result["explanation"]


@DEVICES
def test_without_contraction_the_digits_agree(device):
    result = run("precision", "--frames", 3, settings=["contraction=off"], device=device)
    assert result["status"] == "match"


@DEVICES
def test_fast_maths_is_permitted_but_a_planted_fault_is_not(device):
    settings = ["fast-math=on"]
    assert run("precision", "--frames", 3, settings=settings, device=device)["exit"] == 0
    result = run("precision", "--frames", 3, "--plant", "bitflip", settings=settings, device=device)
    assert (result["status"], result["cells_wrong"]) == ("mismatch", 3)
