import os
import subprocess
from pathlib import Path

import pytest
from product import BUILD
from sshd import Server


def pytest_configure(config):
    # Drivers keep their compiled kernels with the build, not in the user's home.
    os.environ["XDG_CACHE_HOME"] = str(BUILD / "cache")
    for name in ("OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "RUSTICL_ENABLE", "FAULTLINE_WORKER"):
        os.environ.pop(name, None)


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")

    def count(*outcomes):
        return sum(len(reporter.stats.get(outcome, [])) for outcome in outcomes)

    summary = f"{count('passed')} passed, {count('failed', 'error', 'skipped')} failed"
    Path(BUILD, "test-summary").write_text(summary + "\n")
    print(summary)


def make_locale(name):
    """The environment of a user with that locale, which the machine need not have."""
    folder = BUILD / "locales"
    if not (folder / f"{name}.UTF-8").exists():
        folder.mkdir(exist_ok=True)
        subprocess.run(["localedef", "-i", name, "-f", "UTF-8", folder / f"{name}.UTF-8"],
                       check=True)
    return {"LOCPATH": str(folder), "LC_ALL": f"{name}.UTF-8", "LANGUAGE": ""}


@pytest.fixture
def german():
    return make_locale("de_DE")


@pytest.fixture(scope="session")
def sshd(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("sshd"))
    yield server
    server.stop()
