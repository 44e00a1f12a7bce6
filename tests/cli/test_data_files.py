"""What reaches the device from a data file, against Pillow and NumPy."""
import bz2
import gzip
import io
import itertools
import lzma
import struct
import subprocess
import zipfile

import numpy
import pictures
import pytest
from PIL import Image
from product import BUILD, cli_json, run

TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4",
         "long": "i8", "ulong": "u8", "half": "f2", "float": "f4", "double": "f8"}
MAX_BUFFERS = 256
NO_DRIVER = {"OCL_ICD_VENDORS": "/none", "FAULTLINE_OCLGRIND_ICD": "/none"}


class Files:
    """Collects files, each with the values that it should give, and checks all in a few runs."""

    def __init__(self, folder):
        self.folder = folder
        self.buffers = []
        self.random = numpy.random.default_rng(20)

    def sizes(self):
        return [(1, 1), (4, 8), tuple(self.random.integers(2, 40, 2))]

    def add(self, name, contents, expected, cell_type="", shape=""):
        stem = f"b{len(self.buffers)}"
        (self.folder / f"{stem}-{name}").write_bytes(contents)
        (self.folder / f"{stem}.raw").write_bytes(expected.tobytes())
        keys = {"type": cell_type, "shape": shape, "role": "output",
                "contents": f"file {stem}-{name}", "expected": f"file {stem}.raw"}
        lines = "".join(f"{key}: {value}\n" for key, value in keys.items() if value)
        self.buffers.append(f"[buffer {stem}]\n{lines}[launch]\nkernel: k\nglobal: 1\n"
                            f"argument: buffer {stem}\n")

    def check(self):
        """The kernel changes nothing, so each buffer comes back as the device received it."""
        assert self.buffers
        for start in range(0, len(self.buffers), MAX_BUFFERS):
            case = self.folder / f"{start}.case"
            case.write_text("faultline-case 1\n" + "".join(self.buffers[start:start + MAX_BUFFERS])
                            + "[source]\nkernel void k (volatile global uchar *p) { *p = *p; }\n")
            result = run(case, "--frames", 1)
            assert (result["status"], result.get("cells_wrong")) == ("match", 0), result["message"]


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


def saved(save, *arrays):
    save(file := io.BytesIO(), *arrays)
    return file.getvalue()


def npy(array):
    return saved(numpy.save, array)


def encoded(samples, file_format, mode=None, **options):
    image = Image.fromarray(samples)
    return saved(lambda file: image.convert(mode).save(file, file_format, **options))


def by_pillow(file):
    return numpy.asarray(Image.open(io.BytesIO(file)).convert("RGBA"))


def padded(vectors):
    return numpy.pad(vectors, [(0, 0)] * (vectors.ndim - 1) + [(0, 1)])


def as_rgba(samples, white):
    channels = samples.shape[2]
    colour = samples[..., :3] if channels >= 3 else samples[..., :1].repeat(3, axis=2)
    alpha = samples[..., -1:] if channels % 2 == 0 else numpy.full_like(samples[..., :1], white)
    return numpy.concatenate([colour, alpha], axis=2)


def test_vectors_of_every_width(files):
    for (height, width), lanes in itertools.product(files.sizes(), (2, 3, 4, 8, 16)):
        for axes in (height, width), (height * width,), (2, height, width):
            values = files.random.random((*axes, lanes), "f4")
            expected = padded(values) if lanes == 3 else values
            files.add("a.npy", npy(values), expected, f"float{lanes}")
            files.add("a.npy", npy(values), expected, f"float{lanes}", int(numpy.prod(axes)))
            files.add("a.npy", npy(values), values, "float")
    for name, code in TYPES.items():
        values = files.random.integers(0, 100, (4, 8, 3)).astype(code)
        files.add("a.npy", npy(values), padded(values), f"{name}3")
        files.add("a.npy", npy(padded(values)), padded(values), f"{name}3")
        files.add("a.npy", npy(values.ravel()), padded(values), f"{name}3", "8 x 4")
        files.add("a.npy", npy(values), values)
    files.check()


def test_byte_orders_layouts_and_conversions(files):
    savers = {"a.npy": numpy.save, "a.npz": numpy.savez, "A.NPZ": numpy.savez_compressed}
    for code, order, layout in itertools.product([*TYPES.values(), "c8", "c16", "?"], "<>", "CF"):
        shape = files.random.integers(1, 9, files.random.integers(1, 5))
        values = files.random.integers(0, 100, shape).astype(code)
        values = values * (1 + 2j) if code[0] == "c" else values
        name = files.random.choice(list(savers))
        files.add(name, saved(savers[name], values.astype(order + code, order=layout)), values)
    for source, (name, code) in itertools.product(TYPES.values(), TYPES.items()):
        values = files.random.integers(0, 128, 5).astype(source)
        files.add("a.npy", npy(values), values.astype(code), name)
    for name, values in {"int": numpy.float32([123456792, -2**31, 1e9]),
                         "long": numpy.uint64([2**63 - 1, 2**53 + 1]),
                         "ulong": numpy.float64([2.0**63, 1e19]),
                         "float": numpy.float64([0.1, numpy.inf, 1e-3])}.items():
        files.add("a.npy", npy(values), values.astype(TYPES[name]), name)
    large = files.random.random((300, 200))
    for name, save in savers.items():
        files.add(name, saved(save, large), large)
    files.check()


def test_png_samples_are_as_stored(files):
    tags = [{}, {"gAMA": struct.pack(">I", 100000)}, {"sRGB": b"\0"}]
    kinds = [(1, 1), (1, 2), (1, 4), *itertools.product((1, 2, 3, 4), (8, 16))]
    for (channels, depth), interlaced in itertools.product(kinds, (False, True)):
        for size, tag in zip(files.sizes(), files.random.permutation(tags)):
            white = 2**depth - 1
            samples = files.random.integers(0, white + 1, (*size, channels))
            file = pictures.png(samples, depth, interlaced, **tag)
            rgba = as_rgba(samples, white)
            if depth == 16:
                files.add("a.png", file, rgba.astype("u2"), "ushort4")
            else:
                files.add("a.png", file, by_pillow(file))
            if size == (4, 8):
                files.add("a.png", file, (rgba / white).astype("f4"), "float4")
                files.add("a.png", file, numpy.rint(rgba * 255 / white).astype("u1"), "uchar4")
            if size == (4, 8) and depth >= 8:
                files.add("a.png", file, samples.astype("u4"), "uint", samples.size)

    for depth, interlaced, size in itertools.product((1, 2, 4, 8), (False, True), files.sizes()):
        indices = files.random.integers(0, 2**depth, (*size, 1))
        file = pictures.png(indices, depth, interlaced, gAMA=tags[1]["gAMA"],
                            PLTE=files.random.bytes(3 * 2**depth), tRNS=files.random.bytes(depth))
        files.add("a.png", file, by_pillow(file))
    for channels, (depth, name) in itertools.product((1, 3), [(8, "uchar"), (16, "ushort")]):
        samples = files.random.integers(0, 2**depth, (3, 5, channels))
        rgba = as_rgba(samples, 2**depth - 1)
        rgba[(samples == samples[1, 2]).all(axis=2), 3] = 0
        file = pictures.png(samples, depth, tRNS=samples[1, 2].astype(">u2").tobytes())
        files.add("a.png", file, rgba.astype(TYPES[name]), name + "4")
    narrow = files.random.integers(0, 256, (5, 7, 3))
    files.add("a.png", pictures.png(narrow * 257, 16, True), as_rgba(narrow, 255).astype("u1"))
    files.check()


def test_a_jpeg_with_a_flawed_header_reads_like_a_clean_one(files):
    clean = encoded(files.random.integers(0, 256, (9, 17, 3), "u1"), "JPEG")
    scan = clean.index(b"\xff\xda")
    flaws = [clean.replace(b"JFIF\0\1", b"JFIF\0\2"),
             clean[:scan] + b"\0\0" + clean[scan:],
             clean[:scan + 12] + b"\0" + clean[scan + 13:]]
    for file in flaws:
        assert file != clean
        files.add("a.jpg", file, by_pillow(clean))
    files.check()


def test_jpeg_and_bmp(files):
    for size in *files.sizes(), (33, 17):
        rgb = files.random.integers(0, 256, (*size, 3), "u1")
        for mode, subsampling, progressive in itertools.product(("RGB", "L"), (0, 1, 2), (0, 1)):
            file = encoded(rgb, "JPEG", mode, subsampling=subsampling, progressive=progressive)
            files.add("a.jpeg" if progressive else "a.JPG", file, by_pillow(file))
        for mode in "1", "L", "P", "RGB":
            file = encoded(rgb, "BMP", mode)
            files.add("a.bmp", file, by_pillow(file))
        files.add("a.bmp", pictures.os2_bmp(rgb), as_rgba(rgb, 255))

        for depth in 1, 2, 4, 8:
            palette = files.random.integers(0, 256, (2**depth, 3), "u1")
            indices = numpy.sort(files.random.integers(0, 2**depth, size))
            expected = as_rgba(palette[indices], 255)
            rows = pictures.padded_rows(pictures.pack_row(row, depth) for row in indices)
            files.add("top-first.bmp", pictures.bmp((size[1], -size[0]), depth, 0,
                                                    pictures.bmp_palette(palette), rows), expected)
            if depth >= 4:
                files.add("rle.bmp", pictures.run_length_bmp(indices, palette, depth), expected)

        whites = numpy.array([31, 63, 31])
        fields = rgb & whites
        rows = pictures.padded_rows((row @ [2048, 32, 1]).astype("<u2").tobytes()
                                    for row in fields[::-1])
        files.add("565.bmp",
                  pictures.bmp(size[::-1], 16, 3, struct.pack("<3I", 0xf800, 0x7e0, 0x1f), rows),
                  as_rgba(numpy.rint(fields * 255 / whites).astype("u1"), 255))

    skipping = pictures.bmp((2, 2), 8, 1, b"\3\2\1\0", b"\0\2\1\0\1\0\0\0\1\0\0\1")
    files.add("skips.bmp", skipping, numpy.uint8([1, 2, 3, 255, *[0, 0, 0, 255] * 2, 1, 2, 3, 255]))

    for file_format, name in itertools.product(("PNG", "JPEG", "BMP"), ("a.png", "a.bin", "a")):
        file = encoded(rgb, file_format)
        files.add(name, file, by_pillow(file))
    files.check()


GREY = numpy.arange(64 * 64, dtype="u1").reshape(64, 64)
FLOATS = numpy.arange(96, dtype="f4")


def test_raw_bytes_may_begin_with_anything(files):
    def add(name, contents, cell_type="uchar", shape=""):
        files.add(name, contents, numpy.frombuffer(contents, "u1"), cell_type, shape)

    beginnings = [b"BM", b"BM\0\0\0\0\0\0", b"P5", b"P5\n", b"PK", b"MZ", b"\x1f\x8b", b"\xff\xd8",
                  b"\xff\xfb", b"\0\0\1\0", b"\0\0\2\0", b"\0\1\0\0\0", b"\x0a\5", b"ID3", b"#!"]
    for beginning, name in itertools.product(beginnings, ("a.bin", "a.dat", "a.rgb", "a")):
        add(name, beginning.ljust(64, b"\0"), "")
        add(name, (beginning + b"\x99" + files.random.bytes(64))[:64], "uint")
    # A capture names its files .bin and gives their shapes, whatever the program's buffers held.
    for file in (encoded(GREY, "JPEG"), encoded(GREY, "PNG"), encoded(GREY, "TIFF"), npy(FLOATS),
                 gzip.compress(b"abc"), b"1.5 2.5 3.5\n"):
        add("a.raw", file)
        add("a.bin", file, "uchar", len(file))
        add("a.bin", file[:len(file) // 4 * 4], "uint", len(file) // 4)
    add("a.gz", gzip.compress(b"abc"), "uchar", len(gzip.compress(b"abc")))
    add("a.txt", b"Call me Ishmael, 1851.\n")
    add("a.txt", b"Call me Ishmael, 1851.\n", "")
    files.check()


def npz_with_header(shape):
    """It claims that shape, but holds no values."""
    header = saved(numpy.lib.format.write_array_header_1_0,
                   {"descr": "<f4", "fortran_order": False, "shape": shape})
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.npy", header)
    return file.getvalue()


def halved(file):
    return file[:len(file) // 2]


def huge_jpeg():
    file = encoded(GREY, "JPEG")
    return file.replace(struct.pack(">BHH", 8, 64, 64), struct.pack(">BHH", 8, 60000, 60000), 1)


def endless_jpeg():
    file = encoded(GREY, "JPEG", progressive=True)
    first_scan = file.index(b"\xff\xda")
    scan = file[first_scan:file.index(b"\xff\xc4", first_scan)]
    # Without its point transform the scan is complete, and libjpeg accepts it again and again.
    return file[:first_scan] + (scan[:9] + b"\0" + scan[10:]) * 101 + b"\xff\xd9"


RLE = pictures.run_length_bmp(GREY, numpy.arange(768).reshape(256, 3), 8)
REFUSED = [
    ("a.tif", encoded(GREY, "TIFF"), "", "TIFF"),
    ("a.bin", encoded(GREY, "TIFF"), "uchar", "TIFF"),
    ("a.png", encoded(GREY, "GIF"), "", "GIF"),
    ("a.webp", encoded(GREY, "WEBP"), "", "WebP"),
    ("a.tga", encoded(GREY, "TGA"), "", "TGA"),
    ("a.pgm", encoded(GREY, "PPM"), "", "PGM"),
    ("a.dat", encoded(GREY, "PPM"), "", "PNM"),
    ("a.pfm", b"Pf\n2 2\n-1.0\n" + bytes(16), "float", "PFM"),
    ("a.exr", b"v/1\x01\x02" + bytes(59), "half", "EXR"),
    ("a.h5", b"\x89HDF\r\n\x1a\n" + bytes(56), "float", "HDF"),
    ("a.mat", b"MATLAB 5.0 MAT-file".ljust(128), "double", "MATLAB"),
    ("a.npy.gz", gzip.compress(npy(FLOATS)), "", "Gzip"),
    ("a.bin", gzip.compress(npy(FLOATS)), "", "gzip"),
    ("a.bin", bz2.compress(b"abc"), "", "bzip2"),
    ("a.xz", lzma.compress(b"abc"), "", "XZ"),
    ("a.pt", saved(numpy.savez, FLOATS), "", "Zip"),
    ("a.csv", b"1.5\n2.5\n", "float\nshape: 2", "CSV"),
    ("a.dat", b"1.5 2.5\n", "float", "written as text"),
    ("a.jpg", bytes(64), "", "not a PNG, JPEG or BMP"),
    ("a.npz", saved(numpy.savez, FLOATS, FLOATS), "", "more than one array"),
    ("a.npz", saved(numpy.savez, FLOATS).replace(FLOATS[9:10].tobytes(), b"oops"), "", "damaged"),
    ("a.npz", halved(saved(numpy.savez_compressed, FLOATS)), "", "cut short"),
    ("a.jpg", halved(encoded(GREY, "JPEG", quality=100)), "", "Premature end"),
    ("a.png", halved(encoded(GREY, "PNG")), "", "cut short"),
    ("a.bmp", halved(RLE), "", "cut short"),
    ("b.bmp", halved(RLE[:34] + bytes(4) + RLE[38:]), "", "cut short"),
    ("c.bmp", halved(pictures.os2_bmp(numpy.dstack([GREY] * 3))), "", "cut short"),
    ("a.jpg", encoded(GREY, "JPEG", "CMYK"), "", "CMYK"),
    ("a.png", pictures.png(numpy.full((1, 1, 1), 1000), 16), "", "16-bit"),
    ("a.png", encoded(GREY[:2, :2], "PNG"), "float3\nshape: 3", "vectors of three"),
    ("a.npy", npy(FLOATS.reshape(4, 8, 3)), "float4", "last axis has 3"),
    ("a.npy", npy(FLOATS.reshape(4, 8, 3)), "float3\nshape: 24", "96 numbers"),
    ("a.npy", npy(FLOATS.reshape(3, 4, 8)), "float3", "last axis has 8"),
    ("a.npy", npy(FLOATS), "float3", "with or without padding"),
    ("a.npy", npy(numpy.zeros(2, "f4, f4")), "", "structured"),
    ("a.npy", npy(numpy.float32([1, 2.5])), "int", "2.5 at index 1"),
    ("a.npy", npy(numpy.int64([-2**63])), "ulong", "no ulong"),
    ("a.npy", npy(numpy.uint64([2**63])), "long", "no long"),
    ("a.npy", npy(numpy.int16([256])), "uchar", "no uchar"),
    ("a.npy", npy(numpy.float32([70000])), "half", "no half"),
    ("a.npz", npz_with_header((30000, 30000)), "", "limit"),
    ("a.png", pictures.png(GREY[..., None], 8, size=(16385, 16384)), "", "limit"),
    ("a.bmp", RLE[:18] + struct.pack("<II", 60000, 60000) + RLE[26:], "", "limit"),
    ("a.jpg", huge_jpeg(), "", "limit"),
    ("a.jpg", endless_jpeg(), "", "more scans"),
]


@pytest.mark.parametrize("name, contents, cell_type, words", REFUSED,
                         ids=[f"{name} {words}" for name, _, _, words in REFUSED])
def test_what_cannot_be_read_is_refused_by_name(tmp_path, name, contents, cell_type, words):
    """The case is in a report, since showing one reads its data without starting a driver."""
    typed = f"type: {cell_type}\n" if cell_type else ""
    with zipfile.ZipFile(tmp_path / "r.zip", "w") as archive:
        archive.writestr("report.json", '{"report_version": 1}')
        archive.writestr(name, contents)
        archive.writestr("case.case", "faultline-case 1\n"
                         f"[buffer b]\n{typed}contents: file {name}\n"
                         "[launch]\nkernel: k\nglobal: 1\nargument: buffer b\n"
                         "[source]\nkernel void k (global uchar *p) {}\n")
    result = cli_json("show", tmp_path / "r.zip", env=NO_DRIVER)
    assert result["exit"] == 2 and f"{name}: " in result["message"]
    assert words in result["message"].partition(f"{name}: ")[2]


def test_the_capture_library_brings_no_decoder_into_other_programs():
    headers = subprocess.run(["objdump", "-p", BUILD / "src" / "libfaultline-capture.so"],
                             capture_output=True, text=True, check=True).stdout
    assert "libglib" in headers
    assert [name for name in ("libpng", "libjpeg", "libarchive", "pixbuf", "uchardet")
            if name in headers] == []
