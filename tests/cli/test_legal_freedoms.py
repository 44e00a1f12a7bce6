"""A device that only uses its freedoms is never accused, and one that goes beyond them is.

For a longer run, set FAULTLINE_PROPERTY_KERNELS to the number of kernels of each kind, and
FAULTLINE_PROPERTY_SEED to any text.
"""
import fnmatch
import os
import re

import pytest
from built_ins import NOT_GENERATED, TABLE
from generated_kernels import KERNELS_TO_COVER_TABLE, generate_legal, generate_miscompiled
from legal_device import DEVICE
from product import diagnose

SEED = os.environ.get("FAULTLINE_PROPERTY_SEED", "1")
KERNELS = int(os.environ.get("FAULTLINE_PROPERTY_KERNELS", "0"))


def diagnose_sample(sample, path):
    path.write_text(sample.case)
    result = diagnose(path, device=DEVICE, env=sample.environment)
    # A kernel that did not run, or ran as the references do, would test nothing.
    assert result["status"] in ("rounding", "differs", "mismatch"), (sample.description, result)
    return result


def test_the_kernels_cover_the_table():
    cases = [generate_legal(SEED, index).case for index in range(KERNELS_TO_COVER_TABLE)]
    called = set(re.findall(r"(\w+) \(", "".join(cases)))
    assert {row for row in TABLE if not fnmatch.filter(called, row)} == NOT_GENERATED


@pytest.mark.parametrize("index", range(max(KERNELS, KERNELS_TO_COVER_TABLE)))
def test_legal_freedoms_accuse_nobody(index, tmp_path):
    result = diagnose_sample(generate_legal(SEED, index), tmp_path / "legal.case")
    assert result["verdict"] in ("rounding", "inconclusive"), result


def test_a_miscompilation_is_the_compiler(tmp_path):
    result = diagnose_sample(generate_miscompiled(SEED, 0), tmp_path / "miscompiled.case")
    assert result["verdict"] == "compiler", result


@pytest.mark.slow
def test_nine_in_ten_miscompilations_are_the_compiler(tmp_path):
    count = max(KERNELS, 10)
    missed = []
    for index in range(count):
        sample = generate_miscompiled(SEED, index)
        result = diagnose_sample(sample, tmp_path / f"miscompiled-{index}.case")
        if result["verdict"] != "compiler":
            missed.append(f"{sample.description}: {result['verdict']}: {result['message']}")
    assert len(missed) * 10 <= count, "\n".join(missed)
