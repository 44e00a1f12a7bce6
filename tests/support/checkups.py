"""Starts check-ups, and finds their records."""
import contextlib
import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

from product import CLI, LITTLE_MEMORY, ROOT, environment, sabotage
from sensors import hwmon, sysfs_card

# An exported check-up of a card whose unit 21 gave wrong results.
RELEASED = ROOT / "tests" / "released" / "checkup-1.zip"


def store(state=None):
    return Path(state or os.environ["XDG_STATE_HOME"]) / "faultline" / "checkups"


def read_records(state=None):
    return [json.loads(path.read_text()) for path in sorted(store(state).glob("*/checkup.json"))]


def read_released():
    with zipfile.ZipFile(RELEASED) as archive:
        return json.loads(archive.read("checkup.json"))


def put_record(name, record, state=None):
    """With the released pictures. `record` is an object, or the file's text."""
    folder = store(state) / name
    shutil.unpack_archive(RELEASED, folder)
    (folder / "checkup.json").write_text(record if isinstance(record, str) else json.dumps(record))
    return folder / "checkup.json"


def at_celsius(celsius):
    return hwmon(temp1_input=celsius * 1000)


def small_card(folder, celsius=55, mode="none", **settings):
    """PoCL as a card with a thermometer. Groups of 4 keep the burn's launches short."""
    card = sysfs_card(folder, {**hwmon(name="amdgpu"), **at_celsius(celsius)})
    card.env.update({**LITTLE_MEMORY, **sabotage(mode, **settings), "POSE_NAME": "Sample GPU",
                     "POSE_MEMORY": str(256 << 20), "POCL_MAX_WORK_GROUP_SIZE": "4"})
    return card


@contextlib.contextmanager
def running_checkup(*arguments, env, **options):
    with subprocess.Popen([CLI, "checkup", *map(str, arguments)], env=environment(env), text=True,
                          **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
                          ) as process:
        try:
            yield process
        finally:
            process.kill()
