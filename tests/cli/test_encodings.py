"""Source files in the encodings that people's editors write."""
from product import cli

CASE = """faultline-case 1
[case]
source: k.cl
[buffer out]
type: int
shape: 1
role: output
expected: values {total}
[launch]
kernel: k
global: 1
argument: buffer out
"""
# The backslash and the tilde are the characters that Shift JIS puts at risk.
STATEMENT = "total += ~'\\n';\n"
RUSSIAN = "Ядро: умножение на коэффициент"
FORMS = [
    (RUSSIAN + ", последняя буква я. Проверка", "cp1251", ""),
    (RUSSIAN, "cp1251", ""),
    (RUSSIAN, "koi8-r", ""),
    (RUSSIAN, "cp866", ""),
    ("Mnożenie każdego elementu przez współczynnik", "cp1250", ""),
    ("“Quoted” – for 5 €", "cp1252", ""),
    ("各要素に係数を掛けて表示", "cp932", ""),
    ("将每个元素乘以系数", "gbk", ""),
    ("각 요소에 계수를 곱합니다", "euc-kr", ""),
    ("Größe des Puffers", "latin-1", ""),
    ("© 2020 José", "latin-1", ""),
    ("5 µs ± 1°", "latin-1", ""),
    ("Not HZ: ~{<:Ky2;S{#,NpJ)l6HK!#~}", "ascii", ""),
    *[(RUSSIAN, encoding, mark) for mark in ("", "\ufeff")
      for encoding in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")],
]


def test_the_text_is_what_its_author_wrote(tmp_path):
    """Each form is a header, and a case that is saved elsewhere takes its headers' text along."""
    headers = [f"// {index}: {comment}\n{STATEMENT}" for index, (comment, _, _) in enumerate(FORMS)]
    source = f"// {RUSSIAN}\n__kernel void k (__global int *out) {{\nint total = 0;\n"
    for index, (_, encoding, mark) in enumerate(FORMS):
        text = mark + headers[index].replace("\n", "\r\n")
        (tmp_path / f"{index}.h").write_bytes(text.encode(encoding))
        source += f'#include "{index}.h"\n'
    (tmp_path / "k.cl").write_bytes(f"{source}*out = total;\n}}\n".encode("cp1251"))
    (tmp_path / "a.case").write_text(CASE.format(total=~10 * len(FORMS)))
    saved = tmp_path / "saved" / "a.case"
    saved.parent.mkdir()

    process = cli("run", tmp_path / "a.case", "--device", "pocl", "--frames", 1, "--save", saved)
    assert process.returncode == 0, process.stdout + process.stderr
    text = saved.read_text(encoding="utf-8")
    assert [header for header in headers if header not in text] == []
    assert f"// {RUSSIAN}\n__kernel" in text


def test_bytes_that_are_no_text_are_refused(tmp_path):
    (tmp_path / "k.cl").write_bytes(b"\x7fELF\x02\x01\x01\0\0\0\xe9\xff")
    process = cli("run", tmp_path / "k.cl", "--device", "pocl")
    assert (process.returncode, "not a text file" in process.stderr) == (2, True)
