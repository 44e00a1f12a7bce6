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
    """The environment in which PoCL's device is a GPU; see pose-layer.c."""
    return layer("pose", "POSE", settings)


def small_card(**settings):
    """Likewise, with the limits of small-card-layer.c."""
    prelude = Path(__file__).with_name("small-card.cl").read_text()
    return layer("small-card", "SMALL", {"prelude": prelude, **settings}, pose(memory=512 << 20))
