"""Brief check-ups, and the benchmark."""
from product import LITTLE_MEMORY, cli_json, sabotage
from workloads import WORKLOADS


def test_a_checkup_runs_every_scenario():
    result = cli_json("checkup", "--device", "pocl", env=LITTLE_MEMORY)
    assert result["exit"] == 0, result["message"]
    assert [each["scenario"] for each in result["results"]] == WORKLOADS
    assert all(each["cells_checked"] > 0 for each in result["results"])


def test_a_checkup_tells_wrong_from_not_run(tmp_path):
    result = cli_json("checkup", "--device", "pocl", "--report", tmp_path / "checkup.zip",
                      env={**sabotage("skip-launch", kernel="stress_memory"),
                           "PRETEND_MAX_BUFFER": str(2 << 20)})
    runs = {each["scenario"]: each for each in result["results"]}
    assert result["status"] == runs["memory"]["status"] == "mismatch"
    assert runs["memory"]["pattern"]["kind"] == "everywhere"
    assert runs["explosion"]["status"] == "unsupported" and "2.0" in runs["explosion"]["message"]
    assert runs["heat"]["status"] == "match" and "2 were not run" in result["message"]

    shown = cli_json("show", tmp_path / "checkup.zip")
    assert [test["suspect"] for test in shown["checkup"]["devices"][0]["tests"]
            if test["cells_wrong"]] == ["repeatable"]
    for answer in result["answer"], shown["answer"]:
        [failure] = answer["failed"]
        assert answer["outcome"] == "wrong" and failure.startswith("“Memory stress” gave")
        assert any(line.startswith("“Explosion” could not run") for line in answer["covered"])


def bench(**options):
    return cli_json("bench", "memory", "--device", "pocl", "--seconds", 0.2, **options)


def test_the_benchmark_gives_medians_with_their_spread():
    result = bench()
    [scenario] = result["results"]
    assert result["exit"] == 0
    assert list(scenario["stage_seconds"]) == \
        ["device", "read_back", "reference", "compare", "paint"]
    for spread in (scenario["frames_per_second"], *scenario["stage_seconds"].values()):
        assert 0 < spread["min"] <= spread["median"] <= spread["max"]


def test_a_wrong_result_gets_no_rate():
    result = bench(env=sabotage("flip", kernel="stress_memory", after=3, times=1))
    [scenario] = result["results"]
    assert result["status"] == "mismatch" and "frames_per_second" not in scenario
