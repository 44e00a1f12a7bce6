"""What the workloads offer. It is stated here, so that one which drops out of the program does not
take its tests along; test_scenarios.py compares it with the program's own list."""

WORKLOADS = ["explosion", "heat", "memory", "vram", "burn", "branches", "matmul", "precision"]

# Those that have a size, with its default.
DEFAULT_SIDES = {"explosion": 500, "heat": 512, "memory": 256, "branches": 256, "matmul": 180,
                 "precision": 256}
SCENARIOS = list(DEFAULT_SIDES)

# The values of each parameter that lists them, with its default first.
CHOICES = {
    "explosion": {},
    "heat": {"pivots": ["host", "device"]},
    "memory": {"width": ["32", "8", "16", "64"], "stagger": ["off", "on"]},
    "vram": {"pattern": ["all", "address", "inversions", "random", "walking", "modulo",
                         "retention", "transfer"],
             "load": ["steady", "pauses", "ramps"]},
    "burn": {"load": ["steady", "pulsed", "ramped", "all"],
             "work": ["all", "fma", "float", "integer", "double", "local", "atomics"]},
    "branches": {"form": ["all", "while", "goto", "switch", "returns", "helper"],
                 "rows": ["graded", "alike", "different"],
                 "active": ["all", "one"],
                 "turns": ["off", "0", "1", "2", "3", "4", "5"]},
    "matmul": {"variant": ["correct", "wrong-index", "uninitialised", "no-barrier"]},
    "precision": {"type": ["auto", "double", "float"],
                  "contraction": ["default", "off", "explicit"],
                  "fast-math": ["off", "on"]},
}


def other_choices(workload):
    """Each such setting that differs from the default."""
    return [f"{key}={value}" for key, values in CHOICES[workload].items() for value in values[1:]]


def sound_status(workload):
    """On a driver that fuses products with sums. Only one workload leaves it the choice."""
    return "rounding" if workload == "precision" else "match"


def sound_verdict(workload):
    return "rounding" if workload == "precision" else "none"
