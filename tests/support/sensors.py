"""Sample sysfs trees, laid out as each kernel driver does it, and cards for mock-nvml.c."""
import struct

from cards import pose
from product import BUILD

ADDRESS = "0000:03:00.0"
HWMON = "hwmon/hwmon4/"


def gpu_metrics(throttlers, version=(1, 3), offset=112):
    """amdgpu's table, with all but indep_throttle_status unknown."""
    return struct.pack("<HBB", offset + 8, *version).ljust(offset, b"\xff") + \
        struct.pack("<Q", throttlers)


def hwmon(**files):
    return {HWMON + name: value for name, value in files.items()}


AMDGPU = {
    **hwmon(name="amdgpu", temp1_label="edge", temp1_input=61000, temp1_crit=100000,
            temp2_label="junction", temp2_input=74000, temp2_crit=110000,
            temp3_label="mem", temp3_input=68000, temp3_crit=105000,
            power1_average=212400000, power1_cap=289000000,
            freq1_input=2310000000, freq2_input=1000000000),
    "gpu_metrics": gpu_metrics(0),
    "ras/umc_err_count": "ue: 0\nce: 2",
}


class Card:
    """The files of one card, which a test may change while they are being read."""

    def __init__(self, folder, env, files):
        self.folder = folder
        self.env = env
        folder.mkdir(parents=True)
        self.write(files)

    def write(self, files):
        for name, value in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            fresh = path.with_name(path.name + ".new")
            fresh.write_bytes(value if isinstance(value, bytes) else f"{value}\n".encode())
            fresh.replace(path)


def sysfs_card(folder, files=None, address=ADDRESS):
    """Its `env` makes PoCL's device that card."""
    root = folder / "sys"
    return Card(root / "bus" / "pci" / "devices" / address,
                {**pose(pci=address), "FAULTLINE_SYSFS": str(root)},
                AMDGPU if files is None else files)


def nvml_card(folder, files, address=ADDRESS):
    library = folder / "lib" / "libnvidia-ml.so.1"
    library.parent.mkdir(exist_ok=True)
    if not library.exists():
        library.symlink_to(BUILD / "tests" / "libmock-nvml.so")
    return Card(folder / "nvml" / address,
                {**pose(pci=address), "FAULTLINE_SYSFS": str(folder / "sys"),
                 "MOCK_NVML": str(folder / "nvml"), "LD_LIBRARY_PATH": str(library.parent)}, files)
