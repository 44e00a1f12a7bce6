"""The product's table of built-ins, and how a correct kernel calls each of them.

In a call, <A B> is a float operand between A and B, <int A B> an int operand, and <bits> any value
of the integer type T. N is the width of the vectors. Second results go to `part` and `count`.
"""
from typing import NamedTuple

from product import ROOT

WIDTHS = (1, 2, 3, 4)


class Promise(NamedTuple):
    role: str
    ulps: int


class RealCall(NamedTuple):
    """A call whose result, as a float, lies between `low` and `high`."""
    text: str
    low: float
    high: float
    widths: tuple = WIDTHS


class WholeCall(NamedTuple):
    text: str
    types: tuple = ("int", "uint", "short", "uchar")
    widths: tuple = WIDTHS


def read_table():
    lines = (ROOT / "kernels" / "built-ins.txt").read_text().splitlines()
    rows = [line.split() for line in lines if line and not line.startswith("#")]
    return {name: Promise(role, int(bounds[0]) if bounds else 0) for name, role, *bounds in rows}


def family(names, operands, low, high, widths=WIDTHS):
    return {name: RealCall(f"{name} ({operands})", low, high, widths) for name in names.split()}


def with_fast_twins(name, operands, low, high):
    return family(f"{name} half_{name} native_{name}", operands, low, high)


def relations(names, operands):
    """True is 1 in a scalar and -1 in a vector."""
    return {name: RealCall(f"convert_floatN ({name} ({operands}))", -1, 1)
            for name in names.split()}


def integers(names, count, **options):
    operands = ", ".join(["<bits>"] * count)
    return {name: WholeCall(f"{name} ({operands})", **options) for name in names.split()}


TABLE = read_table()

REAL_CALLS = {
    **family("cbrt", "<0.2 8>", 0.5, 2),
    **family("log1p", "<-0.5 3>", -0.7, 1.4),
    **family("degrees", "<-3 3>", -172, 172),
    **family("radians", "<-180 180>", -3.2, 3.2),
    **family("expm1", "<-2 1>", -0.9, 1.8),
    **family("acos", "<-0.9 0.9>", 0.4, 2.7),
    **family("acospi", "<-0.9 0.9>", 0.1, 0.9),
    **family("asin", "<-0.9 0.9>", -1.2, 1.2),
    **family("asinpi", "<-0.9 0.9>", -0.4, 0.4),
    **family("acosh", "<1.2 6>", 0.6, 2.5),
    **family("asinh atan", "<-3 3>", -1.9, 1.9),
    **family("atanh", "<-0.9 0.9>", -1.5, 1.5),
    **family("atanpi", "<-3 3>", -0.4, 0.4),
    **family("atan2", "<-2 2>, <0.5 2>", -1.4, 1.4),
    **family("atan2pi", "<-2 2>, <0.5 2>", -0.5, 0.5),
    **family("cosh", "<-2 2>", 1, 3.8),
    **family("sinh", "<-2 2>", -3.7, 3.7),
    **family("sinpi cospi tanh erf", "<-2 2>", -1, 1),
    **family("tanpi", "<-0.4 0.4>", -3.1, 3.1),
    **family("sincos", "<-3 3>, &part", -1, 1),
    **family("erfc", "<-1 2>", 0, 1.9),
    **family("hypot", "<-3 3>, <0.5 3>", 0.5, 4.3),
    **family("pow", "<0.5 2>, <-2 2>", 0.25, 4),
    **family("pown", "<0.5 2>, <int -2 2>", 0.25, 4),
    **family("rootn", "<0.5 8>, <int 2 5>", 0.7, 2.9),
    **family("tgamma", "<0.5 4>", 0.8, 6),
    **family("lgamma", "<2.5 6>", 0.2, 4.8),
    **family("lgamma_r", "<2.5 6>, &count", 0.2, 4.8),
    **with_fast_twins("sin", "<-3 3>", -1, 1),
    **with_fast_twins("cos", "<-3 3>", -1, 1),
    **with_fast_twins("tan", "<-1.2 1.2>", -2.6, 2.6),
    **with_fast_twins("exp", "<-2 2>", 0.1, 7.4),
    **with_fast_twins("exp2", "<-3 3>", 0.1, 8),
    **with_fast_twins("exp10", "<-1 1>", 0.1, 10),
    **with_fast_twins("log", "<0.2 8>", -1.7, 2.1),
    **with_fast_twins("log2", "<0.2 8>", -2.4, 3),
    **with_fast_twins("log10", "<0.2 8>", -0.7, 1),
    **with_fast_twins("sqrt", "<0.2 9>", 0.4, 3),
    **with_fast_twins("rsqrt", "<0.25 9>", 0.3, 2),
    **with_fast_twins("powr", "<0.5 2>, <-2 2>", 0.25, 4),
    **family("half_divide native_divide", "<-2 2>, <0.5 3>", -4, 4),
    **family("half_recip native_recip", "<0.5 4>", 0.25, 2),
    **family("length fast_length", "<0.2 1>", 0.2, 2),
    **family("distance fast_distance", "<0.2 1>, <-1 0>", 0.2, 4),
    **family("normalize fast_normalize", "<0.2 1>", 0, 1, widths=(2, 3, 4)),
    **family("dot", "<-1 1>, <-1 1>", -4, 4, widths=(2, 3, 4)),
    **family("cross", "<-1 1>, <-1 1>", -2, 2, widths=(3, 4)),
    **family("mix", "<-1 1>, <-1 1>, <0 1>", -1, 1),
    **family("smoothstep", "<-2 -1>, <1 2>, <-2 2>", 0, 1),
    **family("mad fma", "<-1 1>, <-1 1>, <-1 1>", -2, 2),
    **family("ceil floor rint round trunc", "<-8 8>", -8, 8),
    **family("copysign fmax fmin maxmag minmag nextafter", "<-2 2>, <-2 2>", -2, 2),
    **family("min max", "<-2 2>, <-2 2>", -2, 2),
    **family("clamp", "<-2 2>, <-1 -0.5>, <0.5 1>", -1, 1),
    **family("fabs", "<-2 2>", 0, 2),
    **family("fdim", "<-1 2>, <-1 1>", 0, 3),
    **family("fmod remainder", "<-6 6>, <1 2>", -2, 2),
    **family("remquo", "<0.5 6>, <1 2>, &count", -1, 1),
    **family("fract modf", "<-4 4>, &part", -1, 1),
    **family("frexp", "<0.1 20>, &count", 0.5, 1),
    **family("ldexp", "<-1 1>, <int -3 3>", -8, 8),
    **family("logb", "<0.1 20>", -4, 4),
    **family("sign", "<-1 1>", -1, 1),
    **family("step", "<-1 1>, <-1 1>", 0, 1),
    **relations("isequal isnotequal islessgreater", "<-1 1>, <-1 1>"),
    **relations("isgreater isgreaterequal isless islessequal", "<-1 1>, <-1 1>"),
    **relations("isordered isunordered", "<-1 1>, <-1 1>"),
    **relations("isfinite isinf isnan isnormal signbit", "<-1 1>"),
    "ilogb": RealCall("convert_floatN (ilogb (<0.1 20>))", -4, 4),
    "nan": RealCall("convert_floatN (isnan (nan (as_uintN (<int 1 9>))))", -1, 1),
}

WHOLE_CALLS = {
    **integers("abs clz popcount", 1),
    **integers("abs_diff add_sat sub_sat hadd rhadd mul_hi rotate", 2),
    **integers("mad_sat bitselect select", 3),
    **integers("mad_hi", 3, types=("uint", "uchar")),
    **integers("upsample", 2, types=("uchar", "ushort")),
    **integers("all any", 1, types=("int", "short")),
    **integers("shuffle", 2, types=("uint", "uchar"), widths=(2, 4)),
    **integers("shuffle2", 3, types=("uint", "uchar"), widths=(2, 4)),
    "mul24": WholeCall("mul24 (<int -30000 30000>, <int -30000 30000>)", ("int",)),
    "mad24": WholeCall("mad24 (<int -30000 30000>, <int -30000 30000>, <int -99 99>)", ("int",)),
}

# Built-ins that are no functions of their operands. Each text sets the uint `result`.
STATEMENTS = {
    ("get_global_size", "get_global_offset", "get_work_dim", "get_local_size", "get_num_groups"):
        "result = get_global_size (0) + get_global_offset (0) + get_work_dim ();\n"
        "result += get_local_size (0) * get_num_groups (0);",
    ("get_local_id", "barrier"):
        "tile[get_local_id (0)] = bits[i];\n"
        "barrier (CLK_LOCAL_MEM_FENCE);\n"
        "result = tile[63 - get_local_id (0)];\n"
        "barrier (CLK_LOCAL_MEM_FENCE);",
    ("get_group_id", "async_work_group_*", "wait_group_events"):
        "event_t copy = async_work_group_copy (tile, bits + get_group_id (0) * 64, 64, 0);\n"
        "wait_group_events (1, &copy);\n"
        "barrier (CLK_LOCAL_MEM_FENCE);\n"
        "result = tile[63 - get_local_id (0)];\n"
        "barrier (CLK_LOCAL_MEM_FENCE);",
    ("mem_fence", "read_mem_fence", "write_mem_fence", "prefetch", "__builtin_expect"):
        "prefetch (bits + i, 1);\n"
        "read_mem_fence (CLK_GLOBAL_MEM_FENCE);\n"
        "result = __builtin_expect (bits[i] % 7, 0);\n"
        "write_mem_fence (CLK_GLOBAL_MEM_FENCE);\n"
        "mem_fence (CLK_GLOBAL_MEM_FENCE);",
    ("atomic_*", "atom_*"):
        "atomic_add (counters + 256, bits[i] % 100);\n"
        "atom_inc (counters + 257);\n"
        "result = 1;",
    ("atomic_xchg", "atom_xchg", "atomic_cmpxchg", "atom_cmpxchg"):
        "result = atomic_xchg (counters + i, 3);\n"
        "result += atomic_cmpxchg (counters + i, 3, 5);\n"
        "result += atom_cmpxchg (counters + i, 4, 6);\n"
        "result += atom_xchg (counters + i, bits[i]);",
}

# The kernels are OpenCL C 1.2, which lacks the first group. Images and printf have their own tests.
NOT_GENERATED = {
    "ctz", "get_global_linear_id", "get_local_linear_id", "get_enqueued_local_size",
    "work_group_barrier", "atomic_work_item_fence", "atomic_compare_*", "atomic_exchange*",
    "atomic_store*", "atomic_init", "atomic_flag_*", "atomic_load*",
    "get_image_*", "read_image*", "write_image*", "printf",
}


def gives_integer(name):
    return name in WHOLE_CALLS or REAL_CALLS[name].text.startswith("convert_")
