"""Writes the kinds of PNG and BMP that Pillow cannot."""
import itertools
import struct
import zlib

import numpy

ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2),
         (0, 1, 1, 2)]
PNG_COLOUR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}


def pack_row(samples, depth):
    if depth == 16:
        return samples.astype(">u2").tobytes()
    bits = numpy.unpackbits(samples.astype("u1").reshape(-1, 1), axis=1)[:, 8 - depth:]
    return numpy.packbits(bits).tobytes()


def png(samples, depth, interlaced=False, size=None, **chunks):
    """samples is indexed by row, column and channel. Other chunks are given by name."""
    height, width, channels = samples.shape
    colour_type = 3 if "PLTE" in chunks else PNG_COLOUR_TYPES[channels]
    passes = [samples[y::dy, x::dx] for x, y, dx, dy in ADAM7] if interlaced else [samples]
    rows = b"".join(b"\0" + pack_row(row, depth) for part in passes if part.size for row in part)
    header = struct.pack(">IIBBBBB", *(size or (width, height)), depth, colour_type, 0, 0,
                         interlaced)
    file = b"\x89PNG\r\n\x1a\n"
    for name, data in {"IHDR": header, **chunks, "IDAT": zlib.compress(rows), "IEND": b""}.items():
        body = name.encode() + data
        file += struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))
    return file


def bmp(size, depth, compression, table, pixels):
    """table is the palette or the bit fields."""
    offset = 54 + len(table)
    colours = len(table) // 4 if depth <= 8 else 0
    return (struct.pack("<2sIII", b"BM", offset + len(pixels), 0, offset)
            + struct.pack("<IiiHHIIIIII", 40, *size, 1, depth, compression, len(pixels), 0, 0,
                          colours, 0) + table + pixels)


def bmp_palette(palette):
    return numpy.pad(palette[:, ::-1], ((0, 0), (0, 1))).astype("u1").tobytes()


def padded_rows(rows):
    return b"".join(row + bytes(-len(row) % 4) for row in rows)


def run_length_bmp(indices, palette, depth):
    """Odd rows are runs, and even ones are spelled out where the format allows."""
    pixels = b""
    for y, row in enumerate(indices[::-1]):
        if y % 2 == 0 and 3 <= len(row) <= 255:
            spelled = pack_row(row, depth)
            pixels += bytes([0, len(row)]) + spelled + bytes(len(spelled) % 2)
        else:
            for index, run in itertools.groupby(row):
                pixels += bytes([len(list(run)), index * (17 if depth == 4 else 1)])
        pixels += b"\0\0"
    return bmp(indices.shape[::-1], depth, 1 if depth == 8 else 2, bmp_palette(palette),
               pixels + b"\0\1")


def os2_bmp(rgb):
    pixels = padded_rows(row[:, ::-1].astype("u1").tobytes() for row in rgb[::-1])
    return struct.pack("<2sIIIIHHHH", b"BM", 26 + len(pixels), 0, 26, 12, rgb.shape[1],
                       rgb.shape[0], 1, 24) + pixels
