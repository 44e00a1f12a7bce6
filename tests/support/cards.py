"""Stands in for graphics cards that the machine does not have."""
from product import BUILD


def pose(**settings):
    """The environment that loads pose-layer.c, in which PoCL's device is a GPU."""
    return {"OPENCL_LAYERS": str(BUILD / "tests" / "libpose-layer.so"),
            **{f"POSE_{key.upper()}": str(value) for key, value in settings.items()}}
