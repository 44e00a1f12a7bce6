"""Every run of a user's kernel is checked, by the rules of the diagnosis."""
import pytest
from product import ROOT, cli, diagnose, run

KERNELS = ROOT / "tests" / "kernels"
SIZES = ["global=64", "local=16", "src.shape=64", "dst.shape=64", "src.contents=random 1 0 1"]


def write(folder, body):
    """The body begins at line 3."""
    path = folder / "k.cl"
    path.write_text("kernel void k(global const float *src, global int *dst)\n"
                    f"{{ int i = get_global_id(0);\n{body}\n}}\n")
    return path


def causes(result):
    return [(finding["cause"], finding["line"]) for finding in result["findings"]
            if finding["is_cause"]]


@pytest.mark.parametrize("name, cause", [
    ("bare/halo.cl", ("uninitialised", 21)),
    ("bare/reduce.cl", ("race", 7)),
    pytest.param("sepia.case", ("conversion", 10), marks=pytest.mark.slow),
])
def test_a_faulty_kernel_does_not_pass_though_no_cell_is_wrong(name, cause):
    result = run(KERNELS / name, "--frames", 1)
    assert (result["status"], result["cells_wrong"]) == ("unverified", 0)
    assert causes(result) == [cause] and result["kernel_check"] == "full"
    assert result["message"].startswith("Your kernel")


def test_the_findings_are_printed_and_a_diagnosis_agrees():
    printed = cli("run", KERNELS / "bare/reduce.cl", "--device", "pocl").stdout
    assert "Findings\n  Race: At line 7, work-item 0 reads scratch[" in printed
    result = diagnose(KERNELS / "bare/reduce.cl")
    assert (result["status"], result["causes"]) == ("unverified", ["race"])


def test_undefined_arithmetic_counts_only_if_it_changes_an_output(tmp_path):
    source = write(tmp_path, "int big = (int)(src[i] + 1e20f);\ndst[i] = i < 64 ? i : big;")
    result = run(source, settings=SIZES)
    assert (result["status"], result["kernel_check"]) == ("match", "full")
    assert [(each["cause"], each["is_cause"]) for each in result["findings"]] == \
        [("conversion", False)]


def test_a_finding_that_rests_on_a_guess_blames_nobody_and_is_no_pass(tmp_path):
    source = write(tmp_path, "dst[i] = src[i + 1] > 2;")
    stated = run(source, settings=SIZES)
    assert causes(stated) == [("out-of-bounds", 3)] and stated["exit"] == 3

    # No size can be read from an index that is loaded.
    source = write(tmp_path, "dst[i] = src[100000000 + (int) src[0]] > 2 ? i : -i;")
    guessed = run(source)
    assert "src.shape" in guessed["guessed"] and guessed["exit"] == 3
    assert causes(guessed) == [] and "src.shape" in guessed["findings"][0]["guessed"]


def test_a_kernel_that_cannot_be_checked_keeps_its_status_and_says_so(tmp_path):
    result = run(write(tmp_path, "dst[i] = i;"), "--set", "dst.role=output", settings=SIZES,
                 env={"FAULTLINE_CLC": "/bin/false"})
    assert (result["status"], result["kernel_check"]) == ("match", "none")
    assert result["findings"] == []
    assert result["not_checked"][0].startswith("The kernel was not checked")


def test_a_run_that_crashes_still_gets_its_findings(tmp_path):
    result = run(write(tmp_path, "dst[i + (1L << 40)] = i;"), settings=SIZES)
    assert result["status"] == "crash" and causes(result) == [("out-of-bounds", 3)]


LARGE = ["global=7000000", "src.shape=7000000", "dst.shape=7000000", "src.contents=random 1 0 1"]


def test_a_large_input_is_compared_to_its_last_piece(tmp_path):
    """Large buffers come back in pieces, and are read whole only if one of those differs."""
    source = write(tmp_path, "dst[i] = i;\nif (i == 0) ((global float *) src)[6999999] = 5;")
    result = run(source, "--frames", 2, settings=[*LARGE, "src.role=input"])
    assert (result["status"], result["cells_wrong"]) == ("mismatch", 2)
    [cell] = result["wrong_cells"]
    assert (cell["buffer"], cell["index"], cell["actual"]) == ("src", 6999999, "5")
