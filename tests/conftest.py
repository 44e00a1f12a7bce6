import os
from pathlib import Path

import pytest
from product import BUILD
from sshd import Server


def pytest_configure(config):
    # Drivers keep their compiled kernels with the build, not in the user's home.
    os.environ["XDG_CACHE_HOME"] = str(BUILD / "cache")
    for name in ("OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "RUSTICL_ENABLE", "FAULTLINE_WORKER"):
        os.environ.pop(name, None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """There is one screen, so the window's tests take turns; they begin first, being many."""
    for item in items:
        if item.path.parent.name == "window":
            item.add_marker(pytest.mark.xdist_group("window"))
    items.sort(key=lambda item: item.path.parent.name != "window")


def pytest_unconfigure(config):
    if hasattr(config, "workerinput"):
        return
    reporter = config.pluginmanager.get_plugin("terminalreporter")

    def count(*outcomes):
        return sum(len(reporter.stats.get(outcome, [])) for outcome in outcomes)

    summary = f"{count('passed')} passed, {count('failed', 'error', 'skipped')} failed"
    Path(BUILD, "test-summary").write_text(summary + "\n")
    print(summary)


@pytest.fixture(scope="session")
def sshd(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("sshd"))
    yield server
    server.stop()
