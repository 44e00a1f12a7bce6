"""Generates correct kernels from the table of built-ins, each with a device to run it on.

Every value has a known range, and is scaled into the domain of whatever takes it next. So no
result is undefined, however a device uses its freedoms.
"""
import random
import re
from typing import NamedTuple

from built_ins import REAL_CALLS, STATEMENTS, TABLE, WHOLE_CALLS, WIDTHS, gives_integer
from legal_device import choose_miscompilation, imitate, write_prelude

ITEMS = 256
INPUT_ROWS = 32
KERNELS_TO_COVER_TABLE = 6
DEEPEST_CALL = 2

# Of a domain's width, so that no permitted error takes an operand outside it.
MARGIN = 0.02


class Form(NamedTuple):
    """Arithmetic around the calls, on operands a, b and c. A macro cannot replace an operator, so
    `compiled` is what the device makes of the text."""
    domains: list
    text: str
    compiled: str = ""


UNIT = (-1, 1)
FORMS = {
    "plain": Form([UNIT], "{a}"),
    "sum": Form([UNIT, UNIT, UNIT], "{a} + {b} - {c}"),
    "quotient": Form([UNIT, (0.5, 3)], "{a} / {b}", "{a} * (1.0f / {b})"),
    "fused": Form([UNIT, UNIT, UNIT], "{a} * {b} + {c}", "legal_fused ({a}, {b}, {c})"),
    "unfused": Form([UNIT, UNIT, UNIT], "{a} * {b} - {c}", "legal_unfused ({a}, {b}, -{c})"),
    "cancelled product": Form([UNIT, UNIT], "{a} * {b} - {b} * {a}",
                              "legal_fused ({a}, {b}, -({b} * {a}))"),
    "cancelled sum": Form([UNIT], "({a} + 1000.0f) - 1000.0f"),
    "denormal": Form([UNIT, (0.5, 1)], "{a} * 1e-19f * ({b} * 3e-19f) * 1e30f",
                     "legal_flushed ({a} * 1e-19f * ({b} * 3e-19f)) * 1e30f"),
    "threshold": Form([UNIT, UNIT], "{a} > {b} ? {a} + 5.0f : {b}"),
    "cast": Form([(-30000, 30000)], "convert_floatN (convert_intN ({a}))"),
    "loop": Form([(-0.5, 0.5), UNIT],
                 "0.0f;\nfor (int k = 0; k < 4; k++)\n  {v} = {v} * {a} + sin ({v} + {b})"),
}

# Under these a result keeps its relative error.
FAITHFUL_FORMS = [Form([(0.5, 1)], "{x}"), Form([(0.5, 1)], "{x} * {a}"),
                  Form([(0.5, 3)], "{x} / {a}", "{x} * (1.0f / {a})")]

CASE = """faultline-case 1

[buffer x]
type: float
shape: {items} x {input_rows}
role: input
contents: random {seed} -1 1

[buffer bits]
type: uint
shape: {items} x {input_rows}
role: input
contents: random {seed} 0 4294967295
{outputs}
[launch]
kernel: generated
global: {items}
local: 64
argument: buffer x
argument: buffer bits
{arguments}
[source]
kernel void generated (global const float *x, global const uint *bits{parameters})
{{
  local uint tile[64];
  int i = get_global_id (0);
{body}}}
"""

OUTPUT = """
[buffer {name}]
type: {type}
shape: {shape}
role: output
contents: {contents}
"""


class Value(NamedTuple):
    name: str
    low: float
    high: float


class Sample(NamedTuple):
    case: str
    environment: dict
    description: str


class Writer:
    """Writes a kernel that calls each of the pending built-ins once."""

    def __init__(self, dice, names):
        self.dice = dice
        self.pending = list(names)
        self.width = 1
        self.source = []
        self.compiled = []
        self.rows = {"reals": 0, "wholes": 0}

    def add(self, text, compiled=""):
        suffix = str(self.width) if self.width > 1 else ""
        for lines, chosen in ((self.source, text), (self.compiled, compiled or text)):
            sized = re.sub(r"(?<=[a-z])N\b", suffix, chosen)
            with_casts = re.sub(r"convert_(int|float) ", r"(\1) ", sized)
            lines += [f"  {line}\n" for line in with_casts.splitlines()]

    def declare(self, kind, text, compiled=""):
        name = f"v{len(self.source)}"
        self.add(*(f"{kind}N {name} = {chosen.replace('{v}', name)};"
                   for chosen in (text, compiled or text)))
        return name

    def load(self, buffer):
        start = self.dice.randrange(INPUT_ROWS - self.width) * ITEMS
        return f"vloadN (i, {buffer} + {start})" if self.width > 1 else f"{buffer}[i + {start}]"

    def store(self, buffer, text):
        start = self.rows[buffer] * ITEMS
        self.rows[buffer] += self.width
        self.add(f"vstoreN ({text}, i, {buffer} + {start});" if self.width > 1
                 else f"{buffer}[i + {start}] = {text};")

    def take(self, calls, depth):
        """A pending built-in that suits the width, or None for an input."""
        if depth >= DEEPEST_CALL or (depth > 0 and self.dice.random() < 0.6):
            return None
        for name in self.pending:
            if name in calls and self.width in calls[name].widths:
                self.pending.remove(name)
                return name
        return None

    def real_operand(self, low, high, depth):
        value = Value(self.load("x"), -1, 1)
        if name := self.take(REAL_CALLS, depth):
            result = self.call_real(name, depth)
            # The outer call may hide this result. An integer one is often constant, and would
            # make a poor operand.
            if depth > 0 or gives_integer(name):
                self.store("reals", result.name)
            if not gives_integer(name):
                value = result
        scale = (high - low) * (1 - 2 * MARGIN) / (value.high - value.low)
        offset = (low + high) / 2 - (value.low + value.high) / 2 * scale
        shift = f" {'-' if offset < 0 else '+'} {abs(offset):.6f}f" if offset else ""
        return self.declare("float", f"{value.name} * {scale:.6f}f{shift}")

    def whole_operand(self, depth):
        name = self.take(WHOLE_CALLS, depth)
        return self.call_whole(name, depth) if name else self.load("bits")

    def fill_operands(self, text, depth, whole_type=""):
        def operand(match):
            words = match[1].split()
            if words[0] == "bits":
                unsigned = "u" + whole_type.removeprefix("u")
                return f"as_{whole_type}N (convert_{unsigned}N ({self.whole_operand(depth)}))"
            if words[0] == "int":
                low, high = map(int, words[1:])
                return f"convert_intN ({self.whole_operand(depth)} % {high - low + 1}u) + ({low})"
            return self.real_operand(*map(float, words), depth)

        return re.sub("<(.+?)>", operand, text)

    def call_real(self, name, depth):
        call = REAL_CALLS[name]
        text = self.fill_operands(call.text, depth + 1)
        if "&part" in text:
            part = self.declare("float", "0.0f")
            result = self.declare("float", text.replace("part", part))
            self.store("reals", part)
        elif "&count" in text:
            count = self.declare("int", "0")
            result = self.declare("float", text.replace("count", count))
            self.store("wholes", f"as_uintN ({count})")
        else:
            result = self.declare("float", text)
        return Value(result, call.low, call.high)

    def call_whole(self, name, depth):
        call = WHOLE_CALLS[name]
        text = self.fill_operands(call.text, depth + 1, self.dice.choice(call.types))
        is_scalar = name in ("all", "any")
        return self.declare("uint", f"convert_uint{'' if is_scalar else 'N'} ({text})")

    def write_form(self, form, depth=0, **operands):
        for letter, domain in zip("abc", form.domains):
            operands[letter] = self.real_operand(*domain, depth)
        texts = [text.format(v="{v}", **operands) for text in (form.text, form.compiled)]
        self.store("reals", self.declare("float", *texts))

    def begin(self, widths):
        self.width = self.dice.choice(widths)
        self.source.append("\n")
        self.compiled.append("\n")

    def write_pending(self, every_form):
        forms = self.dice.sample(list(FORMS.values()), len(FORMS))
        used = 0
        while self.pending or (every_form and used < len(forms)):
            name = self.pending[0] if self.pending else None
            if name in WHOLE_CALLS:
                self.begin(WHOLE_CALLS[name].widths)
                self.store("wholes", self.whole_operand(0))
            else:
                self.begin(REAL_CALLS[name].widths if name else WIDTHS)
                self.write_form(forms[used % len(forms)])
                used += 1

    def write_statement(self, text):
        self.begin([1])
        self.add("uint result;\n" + text)
        self.store("wholes", "result")

    def write_exposed(self, name):
        """A call of plain inputs, whose error no other freedom can hide."""
        if name in WHOLE_CALLS:
            self.begin(WHOLE_CALLS[name].widths)
            self.store("wholes", self.call_whole(name, DEEPEST_CALL))
        else:
            self.begin(REAL_CALLS[name].widths)
            value = self.call_real(name, DEEPEST_CALL)
            self.write_form(self.dice.choice(FAITHFUL_FORMS), DEEPEST_CALL, x=value.name)

    def finish(self, description, miscompilation=None):
        body = "".join(self.source)
        outputs = [{"name": name, "type": kind, "shape": f"{ITEMS} x {self.rows[name]}",
                    "contents": "unwritten"}
                   for name, kind in (("reals", "float"), ("wholes", "uint")) if self.rows[name]]
        if "counters" in body:
            outputs.append({"name": "counters", "type": "uint", "shape": ITEMS + 2,
                            "contents": "constant 1"})
        case = CASE.format(
            items=ITEMS, input_rows=INPUT_ROWS, seed=self.dice.randrange(1, 10_000), body=body,
            outputs="".join(OUTPUT.format(**output) for output in outputs),
            arguments="".join(f"argument: buffer {output['name']}\n" for output in outputs),
            parameters="".join(f", global {output['type']} *{output['name']}"
                               for output in outputs))
        environment = imitate(write_prelude(self.dice, miscompilation), old_text=body,
                              new_text="".join(self.compiled))
        return Sample(case, environment, description)


def generate_legal(seed, index):
    """Each run of KERNELS_TO_COVER_TABLE indices deals out the whole table."""
    deal, hand = divmod(index, KERNELS_TO_COVER_TABLE)
    dealer = random.Random(f"deal {seed} {deal}")
    names, statements = [*REAL_CALLS, *WHOLE_CALLS], list(STATEMENTS.values())
    dealer.shuffle(names)
    dealer.shuffle(statements)
    writer = Writer(random.Random(f"legal {seed} {index}"), names[hand::KERNELS_TO_COVER_TABLE])
    writer.write_pending(every_form=True)
    for text in statements[hand::KERNELS_TO_COVER_TABLE]:
        writer.write_statement(text)
    return writer.finish(f"legal kernel {index} of seed {seed}")


def generate_miscompiled(seed, index):
    """Inexact, exact and integer built-ins take turns. Those with no bound cannot be wrong, and
    scaling does nothing to a NaN."""
    dice = random.Random(f"miscompiled {seed} {index}")
    bounded = [name for name in REAL_CALLS if TABLE[name].role != "unbounded" and name != "nan"]
    inexact = [name for name in bounded if TABLE[name].role in ("inexact", "root", "fused")]
    kinds = [inexact, [name for name in bounded if name not in inexact], list(WHOLE_CALLS)]
    victim = dice.choice(kinds[index % len(kinds)])
    others = [name for name in (*REAL_CALLS, *WHOLE_CALLS) if name != victim]
    writer = Writer(dice, dice.sample(others, 5))
    writer.write_pending(every_form=False)
    writer.write_exposed(victim)
    miscompilation = choose_miscompilation(victim, dice)
    return writer.finish(f"kernel {index} of seed {seed}, with {miscompilation}", miscompilation)
