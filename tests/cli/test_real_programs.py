"""ffmpeg and OpenCV as Debian ships them, with one launch damaged beneath the capture library."""
import subprocess

from product import cli, cli_json, damage, environment

OPENCV = """
import cv2, numpy
noise = numpy.random.default_rng(1).integers(0, 255, (48, 64, 3), dtype="u1")
grey = cv2.cvtColor(cv2.UMat(noise), cv2.COLOR_BGR2GRAY)
mixed = cv2.addWeighted(grey, 0.5, cv2.flip(grey, 0), 0.25, 0)
print(cv2.absdiff(mixed, grey).get().sum())
"""
FFMPEG = """ffmpeg -nostdin -v error -init_hw_device opencl=ocl:,platform_name=Portable
    -filter_hw_device ocl -f lavfi -i testsrc2=s=64x48:r=2:d=1
    -vf format=yuv420p,hwupload,sobel_opencl,transpose_opencl,hwdownload,format=yuv420p
    -f framemd5 -""".split()


def diagnose_damaged(command, trace, fault, env):
    """The first run also warms the program's cache of binaries."""
    alone = subprocess.run(command, env=environment({**env, **fault}), capture_output=True,
                           text=True, check=True)
    recorded = cli("capture", "--output", trace, "--", *command, env={**env, **fault})
    assert (recorded.returncode, recorded.stdout) == (0, alone.stdout)

    result = cli_json("diagnose", trace)
    assert result["verdict"] == "inconclusive" and "did not come back" in result["message"]
    bad = [launch for launch in result["launches"] if launch["status"] not in ("match", "rounding")]
    assert bad == [result["first_bad_launch"]] and bad[0]["status"] == "mismatch"
    return result


def test_a_late_launch_of_an_image_kernel_in_ffmpeg(tmp_path):
    result = diagnose_damaged(FFMPEG, tmp_path / "x.trace", damage("transpose", 0, 4), {})
    kernels = [launch["kernel"] for launch in result["launches"]]
    assert kernels == (["sobel_global"] * 3 + ["transpose"] * 3) * 2
    assert result["first_bad_launch"]["index"] == 10


def test_the_second_kernel_of_one_name_in_opencv_with_a_warm_cache(tmp_path):
    env = {"OPENCV_OPENCL_DEVICE": "Portable:CPU:", "OPENCV_OPENCL_CACHE_DIR": str(tmp_path)}
    result = diagnose_damaged(["/usr/bin/python3", "-c", OPENCV], tmp_path / "x.trace",
                              damage("KF", 6, 2), env)
    assert list(tmp_path.rglob("*.bin")), "OpenCV kept no binaries"
    assert [launch["kernel"] for launch in result["launches"]][2:] == ["KF", "KF"]
    assert result["first_bad_launch"]["index"] == 4
