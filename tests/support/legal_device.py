"""Makes Rusticl imitate another device, through sabotage.c.

Rusticl suits this because it promises no denormals, its built-ins are not macros, and it leaves
PoCL untouched as a reference.
"""
from pathlib import Path
from typing import NamedTuple

from built_ins import REAL_CALLS, TABLE, WHOLE_CALLS, gives_integer
from product import sabotage

DEVICE = "rusticl"
EPSILON = 2.0 ** -23

# Half the table's bound would be too far for these: the bound of a short float vector is tighter,
# or the driver's own error is more than the other half.
SHORTER_MOVES = {"length": 1, "distance": 2, "normalize": 1, "cosh": 1}

# For operands of at most 1.
ABSOLUTE_BOUNDS = {"dot": 7 * EPSILON, "cross": 3 * EPSILON, "mix": 1e-3, "smoothstep": 1e-5}


class Miscompilation(NamedTuple):
    """A float result x becomes x * (1 + share) + distance. An integer has `mask` flipped."""
    name: str
    share: float = 0.0
    distance: float = 0.0
    mask: int = 0


def imitate(prelude, address_bits=None, **settings):
    """The environment in which DEVICE reads `prelude` before every source."""
    width = {"PRETEND_ADDRESS_BITS": str(address_bits)} if address_bits else {}
    return {**sabotage("none", platform=DEVICE, **settings), "PRETEND_PRELUDE": prelude, **width}


def parameters_of(name):
    call = REAL_CALLS.get(name) or WHOLE_CALLS[name]
    return ", ".join("abc"[:call.text.count(",") + 1])


def move_in_ulps(name):
    """What is left of the bound is for the driver's own error."""
    bound = TABLE[name].ulps
    return SHORTER_MOVES.get(name, bound // 2 if bound < 100 else bound * 9 // 10)


def choose_freedoms(dice):
    """What each inexact built-in is replaced with."""
    bodies = {"dot": "legal_dot (a, b)", "cross": "legal_cross (a, b)",
              "mad": dice.choice(["legal_fused (a, b, c)", "legal_unfused (a, b, c)"])}
    for name in ("mix", "smoothstep"):
        distance = dice.choice([-0.9, 0.9]) * ABSOLUTE_BOUNDS[name]
        bodies[name] = f"legal_shifted ({name} (a, b, c), {distance:e}f)"
    for name in REAL_CALLS:
        if TABLE[name].ulps > 0:
            function = "legal_rsqrt" if name == "rsqrt" else name
            way = dice.choice([-1, 0, 0, 1])
            bodies[name] = (f"legal_moved ({function} ({parameters_of(name)}), "
                            f"{move_in_ulps(name)}, {way})")
    return bodies


def choose_miscompilation(name, dice):
    """From a hundred times the bound to gross. An exact function counts as having 2 ULP."""
    if gives_integer(name):
        return Miscompilation(name, mask=1 << dice.randrange(7))
    times = dice.choice([100, 100, 1000, 10_000, 1_000_000])
    sign = dice.choice([-1, 1])
    if name in ABSOLUTE_BOUNDS:
        return Miscompilation(name, distance=sign * min(times * ABSOLUTE_BOUNDS[name], 0.5))
    return Miscompilation(name, share=sign * min(times * max(TABLE[name].ulps, 2) * EPSILON, 0.5))


def write_prelude(dice, miscompilation=None):
    bodies = choose_freedoms(dice)
    if miscompilation is not None:
        name, share, distance, mask = miscompilation
        bodies[name] = (f"miscompiled ({name} ({parameters_of(name)}), "
                        f"{share:e}f, {distance:e}f, {mask})")
    macros = [f"#define {name}({parameters_of(name)}) {body}\n" for name, body in bodies.items()]
    return Path(__file__).with_name("legal-device.cl").read_text() + "".join(macros)
