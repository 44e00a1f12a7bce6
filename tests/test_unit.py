"""Each case of the C tests in unit/."""
import subprocess

import pytest
from product import BUILD, ROOT, WORKER, environment


def cases():
    for source in sorted((ROOT / "tests" / "unit").glob("test-*.c")):
        program = BUILD / "tests" / source.stem
        listing = subprocess.run([program, "-l"], capture_output=True, text=True, check=True)
        paths = [word for word in listing.stdout.split() if word.startswith("/")]
        assert paths, f"{program} lists no test"
        yield from (pytest.param(program, path, id=path) for path in paths)


@pytest.mark.parametrize("program, path", list(cases()))
def test_case(program, path):
    process = subprocess.run([program, "-p", path], capture_output=True, text=True, timeout=600,
                             env=environment({"FAULTLINE_WORKER": str(WORKER)}), check=False)
    assert process.returncode == 0, process.stdout + process.stderr
    assert f"ok 1 {path}" in process.stdout.splitlines(), process.stdout
