"""Stands in for graphics cards that the machine does not have."""
from pathlib import Path

from product import BUILD


def layer(name, prefix, settings, beneath=None):
    """The environment that loads NAME-layer.c, over the layers of another such environment."""
    beneath = beneath or {}
    libraries = [beneath.get("OPENCL_LAYERS"), str(BUILD / "tests" / f"lib{name}-layer.so")]
    return {**beneath, "OPENCL_LAYERS": ":".join(filter(None, libraries)),
            **{f"{prefix}_{key.upper()}": str(value) for key, value in settings.items()}}


def pose(**settings):
    """The environment in which PoCL's device is a GPU; see pose-layer.c. It admits to little
    memory, since the memory test takes most of a card's."""
    return layer("pose", "POSE", {"memory": 512 << 20, **settings})


def small_card(**settings):
    """Likewise, with the limits of small-card-layer.c."""
    prelude = Path(__file__).with_name("small-card.cl").read_text()
    return layer("small-card", "SMALL", {"prelude": prelude, **settings}, pose())


class Machine:
    """A folder that stands for /sys."""

    def __init__(self, folder):
        self.folder = folder
        self.env = {"FAULTLINE_SYSFS": str(folder)}

    def add_pci(self, address, ids, driver=None, kind="0x030000"):
        """`ids` is vendor:device, as lspci prints it."""
        device = self.folder / "bus" / "pci" / "devices" / address
        device.mkdir(parents=True)
        vendor, product = ids.split(":")
        for name, text in ("class", kind), ("vendor", f"0x{vendor}"), ("device", f"0x{product}"):
            (device / name).write_text(text + "\n")
        if driver:
            (device / "driver").symlink_to(f"../../../bus/pci/drivers/{driver}")
        return device

    def add_built_in(self, number, driver):
        device = self.folder / "class" / "drm" / f"renderD{number}" / "device"
        device.mkdir(parents=True)
        (device / "subsystem").symlink_to("../../../bus/platform")
        (device / "driver").symlink_to(f"../../../bus/platform/drivers/{driver}")
