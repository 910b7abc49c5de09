#!/usr/bin/env python3
"""Measures the release build, each figure against a yardstick taken in the same run. Exits 1 if one misses its limit.

Needs Linux, cargo and the sqlite3 shell. The figures of imports and samples need the sample data in ../shared, and
`pip install garmin-fit-sdk`.
"""

import argparse
import http.client
import http.server
import json
import os
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
BINARY = str(PROJECT / "target/release/formd")
EXPORT = PROJECT.parent / "shared/samples/export/triathlete-2022.zip"
STREAMS = PROJECT.parent / "shared/samples/streams"
FIT_FILES = str(PROJECT / "target/release/examples/fit_files")
DECODE_IN_PYTHON = """import sys, time, garmin_fit_sdk as sdk
began = time.perf_counter()
for path in sys.argv[1:]:
    sdk.Decoder(sdk.Stream.from_file(path)).read()
print(time.perf_counter() - began)"""
# The least that each tool must be given.
TOOLS: dict[str, dict[str, str]] = {
    "training_advice": {},
    "get_training_plan_progress": {},
    "training_load_status": {},
    "daily_snapshot": {},
    "get_metric_trend": {"metric": "hrv"},
    "find_anomalies": {"metric": "hrv"},
    "compare_periods": {"metric": "hrv"},
    "correlate": {"metric_a": "load", "metric_b": "hrv"},
    "query_activities": {},
    "training_summary": {},
    "zones_and_records": {},
    "race_outlook": {},
    "what_changed": {},
}
MIB = 1024 * 1024
Action = Callable[[], object]
misses: list[str] = []


def report(name: str, value: float, limit: float, unit: str, detail: str = "") -> None:
    if value > limit:
        misses.append(name)
    print(
        f"{name:<50}{value:>8.2f} {unit:<5} limit {limit:<5g}{'MISS' if value > limit else 'ok':<6}{detail}", flush=True
    )


def ratio(name: str, limit: float, rounds: int, measured: Action, yardstick: Action) -> None:
    """Takes the two in turns, so that a busy spell on the machine slows both.

    Quick actions take their turns in blocks, or each would be charged for the other's tidying up.
    """
    times: tuple[list[float], list[float]] = ([], [])
    block = max(1, rounds // 10)
    for _ in range(rounds // block):
        for action, taken in zip((measured, yardstick), times, strict=True):
            for _ in range(block):
                began = time.perf_counter()
                action()
                taken.append(time.perf_counter() - began)
    ours, theirs = (statistics.median(taken) * 1000 for taken in times)
    report(name, ours / theirs, limit, "times", f"{ours:.3f} ms against {theirs:.3f} ms")


def environment(data: Path, **more: str) -> dict[str, str]:
    fixed = {"FORMD_CONFIG": os.devnull, "FORMD_NOW": "2026-06-17T12:00:00Z", "FORMD_HTTP__LISTEN": "127.0.0.1:0"}
    return {"FORMD_DATA_DIR": str(data), "TZ": "UTC", **fixed, **more}


def formd(data: Path, *arguments: str) -> float:
    """Runs a command, and returns its peak memory in MiB."""
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([BINARY, *arguments], env=environment(data), stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, arguments
    return usage.ru_maxrss / 1024


def resident(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / MIB


class Mcp:
    """Times the server alone: a reply is read, but not parsed."""

    def __init__(self, data: Path) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([BINARY, "mcp"], env=environment(data), stdin=pipe, stdout=pipe)
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "0"}}
        self.request("initialize", hello)()
        self.send(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')

    def send(self, line: bytes) -> None:
        assert self.process.stdin
        os.write(self.process.stdin.fileno(), line)

    def request(self, method: str, parameters: object) -> Action:
        line = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}).encode() + b"\n"

        def ask() -> None:
            self.send(line)
            assert self.process.stdout
            reply = self.process.stdout.readline()
            assert b'"result"' in reply[:40] and b'"isError":true' not in reply[-40:], reply

        return ask

    def tool(self, name: str) -> Action:
        return self.request("tools/call", {"name": name, "arguments": TOOLS[name]})

    def close(self) -> None:
        self.process.communicate()


@contextmanager
def daemon(data: Path, **more: str) -> Iterator[tuple[subprocess.Popen[str], int]]:
    with tempfile.NamedTemporaryFile("w+") as log:
        process = subprocess.Popen([BINARY, "run"], env=environment(data, **more), stderr=log, text=True)
        try:
            while not (serving := re.search(r"http://127.0.0.1:(\d+)", Path(log.name).read_text())):
                assert process.poll() is None
                time.sleep(0.05)
            yield process, int(serving[1])
        finally:
            process.terminate()
            process.wait()


def answers(ten: Path, hundred: Path) -> None:
    server, large = Mcp(ten), Mcp(hundred)
    server.request("tools/list", {})()
    ping = server.request("ping", {})
    ratio("training_load_status, against a ping", 4, 2000, server.tool("training_load_status"), ping)
    for years, each in ((10, server), (100, large)):
        for tool in TOOLS:
            ratio(f"{tool}, {years} years, in pings", 6, 2000, each.tool(tool), each.request("ping", {}))
    for tool in ("training_load_status", "get_training_plan_progress", "daily_snapshot"):
        ratio(f"{tool}, 100 years against 10", 1.5, 1000, large.tool(tool), server.tool(tool))
    report("Memory of formd mcp", resident(server.process.pid), 20, "MiB")
    server.close()
    large.close()

    def first_answer() -> None:
        fresh = Mcp(ten)
        fresh.tool("training_load_status")()
        fresh.close()

    ratio("Start to first answer, against --version", 10, 100, first_answer, lambda: formd(ten, "--version"))


def judging(ten: Path, hundred: Path) -> None:
    def dump() -> None:
        command = ["sqlite3", "-readonly", str(ten / "formd.db"), ".dump judgments"]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

    ratio("Judging with nothing changed, against .dump", 3, 15, lambda: formd(ten, "judge"), dump)
    ratio("Judging 100 years, against 10", 12, 5, lambda: formd(hundred, "judge"), lambda: formd(ten, "judge"))


def after_judging(process: subprocess.Popen[str]) -> float:
    """The daemon's memory, a moment after it has judged ten times."""
    for _ in range(10):
        process.send_signal(signal.SIGHUP)
        time.sleep(0.5)
    time.sleep(1)
    return resident(process.pid)


def page(ten: Path) -> None:
    with daemon(ten) as (process, port):
        connection = http.client.HTTPConnection("127.0.0.1", port)

        def get(path: str) -> bytes:
            connection.request("GET", path)
            reply = connection.getresponse()
            assert reply.status == 200
            return reply.read()

        time.sleep(2)
        newest = re.findall(r'href="(/activity/\w+)"', get("/activities").decode())[0]
        paths = [
            "/?range=all",
            "/plan?all=1",
            "/activities",
            newest,
            "/trends",
            "/trends?range=1y",
            "/trends?range=all",
        ]
        size, largest = max((len(get(path)), path) for path in paths)
        report("The largest page for ten years", size / 1000, 150, "kB", largest)
        ratio("Today's page, against /healthz", 30, 500, lambda: get("/?range=all"), lambda: get("/healthz"))
        report("Memory of the idle daemon", after_judging(process), 40, "MiB")


def long_history(thirty: Path) -> None:
    formd(thirty, "demo", "--years", "30")
    with daemon(thirty) as (process, _):
        report("Memory of the idle daemon, after judging 30 years", after_judging(process), 40, "MiB")


def importing(scratch: Path) -> None:
    def load() -> list[object]:
        with zipfile.ZipFile(EXPORT) as archive:
            return [json.load(archive.open(name)) for name in archive.namelist() if name.endswith(".json")]

    def fresh(export: Path) -> float:
        return formd(Path(tempfile.mkdtemp(dir=scratch)), "import", str(export))

    # Ten copies, each nine years before the last and with ids of its own.
    larger = scratch / "larger.zip"
    with zipfile.ZipFile(EXPORT) as source, zipfile.ZipFile(larger, "w", zipfile.ZIP_DEFLATED) as target:
        for copy in range(10):
            shifts = dict.fromkeys(("startTimeGmt", "startTimeLocal"), -copy * 9 * 365 * 86_400_000)
            shifts |= dict.fromkeys(("activityId", "parentId"), copy * 10**11)
            for name in source.namelist():
                part = json.load(source.open(name))
                for activity in part[0]["summarizedActivitiesExport"]:
                    activity.update({key: activity[key] + shift for key, shift in shifts.items() if key in activity})
                target.writestr(f"{copy}/{name}", json.dumps(part))
    report("Memory to import ten times the export", fresh(larger), 200, "MiB")
    ratio("Importing the export, against unzip and json.load", 5, 15, lambda: fresh(EXPORT), load)
    ratio("Importing ten times that, against it", 12, 5, lambda: fresh(larger), lambda: fresh(EXPORT))


def fit_files(folder: Path, count: int) -> list[Path]:
    """Ten years of copies of the real runs and rides. Returns one copy of each."""
    originals = [*sorted(STREAMS.glob("run-*.fit")), *sorted(STREAMS.glob("ride-*.fit"))]
    subprocess.run([FIT_FILES, "copy", folder, str(count), *originals], check=True)
    return sorted(folder.iterdir())[: len(originals)]


def sql(data: Path, statement: str) -> str:
    return subprocess.run(["sqlite3", data / "formd.db", statement], check=True, capture_output=True, text=True).stdout


def importing_samples(scratch: Path) -> None:
    files, data = scratch / "fit", scratch / "fit-data"
    one_of_each = fit_files(files, 1000)

    def fresh() -> float:
        shutil.rmtree(data, ignore_errors=True)
        return formd(data, "import", str(files))

    def decode() -> None:
        subprocess.run([FIT_FILES, "decode", files], check=True, stdout=subprocess.DEVNULL)

    ratio("Importing 1,000 FIT files, against decoding them", 2, 3, fresh, decode)
    in_python = float(subprocess.check_output([sys.executable, "-c", DECODE_IN_PYTHON, *one_of_each]))
    in_python *= 1000 / len(one_of_each)
    began, before = time.perf_counter(), os.times()
    peak = fresh()
    took, after = time.perf_counter() - began, os.times()
    busy = after.children_user + after.children_system - before.children_user - before.children_system
    report("That import, against Garmin's Python SDK", took / in_python * 100, 2, "%", f"against {in_python:.0f} s")
    report("Its time, against its time on all cores", took / busy, 0.75, "times")
    report("Memory to import 1,000 FIT files", peak, 150, "MiB")
    stored = "SELECT sum(pgsize) FROM dbstat WHERE name IN ('samples', 'analyses')"
    hours = float(sql(data, "SELECT sum(fact ->> 'duration') / 3600 FROM recordings"))
    report("Samples and analysis of a recorded hour", float(sql(data, stored)) / 1000 / hours, 15, "kB")
    shutil.rmtree(files)
    fit_files(files, 10_000)
    report("Memory to import 10,000 FIT files", fresh(), 150, "MiB")
    shutil.rmtree(files)


def judging_samples(scratch: Path) -> None:
    """A recording on six days of seven, and the demo's nights and plan."""
    files, full, bare = scratch / "fit", scratch / "with", scratch / "without"
    fit_files(files, 3130)
    formd(full, "demo", "--years", "10")
    sql(
        full,
        "DELETE FROM recordings; DELETE FROM originals; DELETE FROM records WHERE kind IN ('activity', 'original')",
    )
    formd(full, "import", str(files))
    shutil.rmtree(files)
    shutil.copytree(full, bare)
    sql(bare, "DELETE FROM samples; DELETE FROM analyses; DELETE FROM searches")
    formd(bare, "judge")
    sql(bare, "VACUUM")
    name = "Judging ten years with samples, against without"
    ratio(name, 1.5, 15, lambda: formd(full, "judge"), lambda: formd(bare, "judge"))


class QuietGarmin(http.server.BaseHTTPRequestHandler):
    """An account with a month of runs, and never anything new."""

    protocol_version = "HTTP/1.1"
    wbufsize = -1
    listed = threading.Semaphore(0)
    runs = [
        {"activityId": day, "startTimeLocal": f"2026-05-{day:02} 08:00:00", "distance": 8000, "duration": 2700}
        for day in range(31, 0, -1)
    ]

    def answer(self, body: str) -> None:
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def do_POST(self) -> None:
        self.answer("a.b.c")

    def do_GET(self) -> None:
        self.answer(json.dumps(self.runs if "activitylist" in self.path else []))
        if "activitylist" in self.path:
            self.listed.release()

    def log_message(self, *_: object) -> None:
        pass


def idling(data: Path, polls: int) -> None:
    garmin = http.server.ThreadingHTTPServer(("127.0.0.1", 0), QuietGarmin)
    threading.Thread(target=garmin.serve_forever, daemon=True).start()
    account = {
        "GARMIN_PERSONAL_API_BASE_URL": f"http://127.0.0.1:{garmin.server_port}",
        "GARMIN_PERSONAL_API_KEY": "GCDC_bench",
        "FORMD_GARMIN__REQUESTS_PER_MINUTE": "1e9",
    }
    with daemon(data, **account) as (process, _):

        def after(count: int) -> tuple[float, float]:
            for _ in range(count):
                process.send_signal(signal.SIGHUP)
                assert QuietGarmin.listed.acquire(timeout=30)
            time.sleep(1)
            return sum(file.stat().st_size for file in data.iterdir()) / 1024, resident(process.pid)

        before, later = after(200), after(polls)
    sizes, memory = (f"{old:.1f} to {new:.1f}" for old, new in zip(before, later, strict=True))
    report(f"Growth of database and WAL over {polls} polls", later[0] - before[0], 0, "KiB", sizes)
    report(f"Growth of memory over {polls} polls", later[1] - before[1], 1, "MiB", memory)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--polls", type=int, default=10_000, help="how many idle polls to make")
    polls = parser.parse_args().polls
    subprocess.run(["cargo", "build", "--release", "--locked", "--bins", "--examples"], cwd=PROJECT, check=True)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        ten, hundred = scratch / "10", scratch / "100"
        formd(ten, "demo", "--years", "10")
        formd(hundred, "demo", "--years", "100")
        answers(ten, hundred)
        judging(ten, hundred)
        page(ten)
        long_history(scratch / "30")
        if EXPORT.exists():
            importing(scratch)
            importing_samples(scratch)
            judging_samples(scratch)
        else:
            print(f"Imports were not measured: there is no {EXPORT}")
        idling(scratch / "idle", polls)
    sys.exit(1 if misses else 0)


if __name__ == "__main__":
    main()
