"""Kernels whose only output is what they print."""
import pytest
from product import run

EVERY_KIND = r"""#define LOG(...) do { printf (__VA_ARGS__); } while (0)
#define TWICE(x) x; x
__constant char format[] = "line %u\n";
void banner (
  void);
void banner () { printf ("-- \"é\" --\n"); }
static int show (int n, float3 v)
{
  LOG ("%d: %.1v3hlf %s\n", n, v, n % 2 ? "odd" : "even");
  return __LINE__;
}
void unused (void) { printf ("%d", 1); }
kernel void k (global const float *in)
{
  int n = 0;
  if (get_global_id (0) != 5)
    return;
  banner ();
  for (int i = 0; i < 2; i++)
    show (n++, (float3) (i, 0.5f, -1));
  TWICE (printf ("%d %ld %c\n", n++, -(1L << 40), (char) 65));
  LOG (format, show (n, 0) + (in[0] > 2));
}
kernel void other (void) { banner (); }
"""
EVERY_KIND_PRINTS = """-- "é" --
0: 0.0,0.5,-1.0 even
1: 1.0,0.5,-1.0 odd
2 -1099511627776 A
3 -1099511627776 A
4: 0.0,0.0,0.0 even
line 10
"""
# PoCL fuses the product with the subtraction, and a CPU reference does not.
CANCELLING = r"""kernel void k (void)
{
  double a = 1 + 0x1p-30 + get_global_id (0), b = 1 + 0x1p-29;
  if (get_global_id (0) == 0)
    printf ("%.17g %a\n", a, a * a - b);
}
"""


@pytest.fixture
def kernel(tmp_path):
    def save(source):
        (tmp_path / "k.cl").write_text(source)
        return tmp_path / "k.cl"

    return save


def once(path, *arguments, items=8, **options):
    return run(path, "--frames", 1, *arguments, settings=["kernel=k", f"global={items}", "local=1"],
               **options)


def test_values_are_compared_wherever_they_are_printed(kernel):
    result = once(kernel(EVERY_KIND))
    assert (result["status"], result["printed"]) == ("match", EVERY_KIND_PRINTS)
    assert result["cells_checked"] == 1 + 3 * 3 + 2 * 3 + 2


def test_doubles_keep_their_digits_and_the_source_is_saved_as_it_was(kernel, tmp_path):
    result = once(kernel(CANCELLING), "--save", tmp_path / "saved.case")
    assert result["printed"] == "1.0000000009313226 0x1p-60\n"
    assert (result["status"], result["cells_rounding"]) == ("rounding", 1)
    assert "line5_value" not in (tmp_path / "saved.case").read_text()


def test_a_planted_fault_shows(kernel):
    source = 'kernel void k (void) { printf ("%d", (int) get_global_id (0)); }'
    result = once(kernel(source), "--plant", "bitflip", device="rusticl")
    assert (result["status"], result["cells_wrong"]) == ("mismatch", 1)


@pytest.mark.parametrize("source, device, exit_status, message", [
    ('kernel void k (void) { printf ("hello"); }', "rusticl", 2, "prints no values"),
    ('kernel void k (int n) { printf ("hi"); if (n < 0) printf ("%d", n); }',
     "rusticl", 2, "printed no value"),
    ('kernel void k (void) {\n for (int i = 0; i < 16385; i++) printf ("%d", i); }',
     "rusticl", 3, "line 2 more often than there is room for (16384)"),
    ('#define K kernel void k (void)\nK { printf ("%d", 1); }',
     "rusticl", 3, "declared by a macro"),
    ('kernel void k (void) {\n#ifdef POCL_DEVICE_ADDRESS_BITS\nprintf ("%d", 1);\n#endif\n'
     'printf ("%d", 2); }', "pocl", 2, "other calls of printf"),
], ids=["text", "never-a-value", "overflow", "macro", "other-branch"])
def test_what_cannot_be_compared_is_no_pass(kernel, source, device, exit_status, message):
    result = once(kernel(source), items=1, device=device)
    assert result["exit"] == exit_status and message in result["message"]


def test_a_missing_parser_is_named(kernel):
    result = once(kernel(CANCELLING), env={"FAULTLINE_CLC": "/none"})
    assert result["exit"] == 3 and "parser did not start" in result["message"]
