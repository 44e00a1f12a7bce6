"""Compiles for AMD's cards as Mesa's Clover does: with clang and libclc, down to machine code."""
import functools
import shlex
import subprocess
from typing import NamedTuple

from cards import pose


class Radeon(NamedTuple):
    target: str
    processor: str
    name: str
    address_bits: int
    local_memory: int

    def pose(self):
        """Like Clover, it lists cl_khr_fp64, and promises only rounding to nearest."""
        return pose(platform="Clover", version="OpenCL 1.1 Mesa 22.3.6", vendor_id="0x1002",
                    name=self.name, address_bits=self.address_bits, max_group=256,
                    local_memory=self.local_memory, memory=1 << 30, float_config=6)


RADEONS = {
    "r600": Radeon("r600--", "aruba", "AMD ARUBA (DRM 2.50.0, LLVM 15.0.6)", 32, 32 << 10),
    "polaris": Radeon("amdgcn-mesa-mesa3d", "polaris10",
                      "AMD Radeon RX 580 Series (polaris10, LLVM 15.0.6)", 64, 64 << 10),
}


def clang(target, processor, arguments, text):
    process = subprocess.run(
        ["clang-15", "-target", target, f"-mcpu={processor}", "-nogpulib", "-O2", "-fno-builtin",
         "-fno-vectorize", "-fno-slp-vectorize", "-fno-crash-diagnostics", *arguments, "-o", "-",
         "-"], input=text, capture_output=True, timeout=300, check=False)
    assert process.returncode == 0, process.stderr.decode()[:2000]
    return process.stdout


@functools.cache
def compile_program(radeon, source, options):
    """Returns an ELF file. Clover optimises twice, the second time with only the kernels kept."""
    library = f"/usr/lib/clc/{radeon.processor}-{radeon.target}.bc"
    bitcode = clang(radeon.target, radeon.processor, [
        "-x", "cl", "-cl-std=CL1.1", "-cl-no-stdinc", "-I/usr/include", "-include", "clc/clc.h",
        "-Dcl_clang_storage_class_specifiers", "-D__OPENCL_VERSION__=110", "-emit-llvm", "-c",
        "-Xclang", "-mlink-builtin-bitcode", "-Xclang", library, *shlex.split(options)],
        source.encode())
    return clang(radeon.target, radeon.processor, [
        "-x", "ir", "-c", "-fintegrated-as", "-mllvm", "-amdgpu-internalize-symbols"], bitcode)
