#!/usr/bin/env python3
"""Has the binary of release 070bea8 write `v3/`: a small store with a bit of everything, and the answers that it gave.

    git worktree add ../formd-v3 070bea8 && cargo build --release --manifest-path ../formd-v3/Cargo.toml
    tests/releases/make_v3.py ../formd-v3/target/release/formd

The athlete is made up, and Garmin is a stand-in on loopback.
"""

import http.server
import io
import json
import shlex
import shutil
import sqlite3
import struct
import subprocess
import sys
import tempfile
import threading
import zipfile
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlparse

Json = dict[str, Any]
TARGET = Path(__file__).resolve().parent / "v3"
LAST_MORNING = "2026-06-17T07:00:00Z"
FIT_EPOCH = 631_065_600
WORK, WARM_UP, COOL_DOWN, RECOVERY = 0, 2, 3, 4
QUESTIONS = [
    "call get_training_plan_progress",
    "call training_load_status",
    "call race_outlook",
    """call daily_snapshot '{"date": "2026-06-09"}'""",
    """call query_activities '{"from": "2026-04-01", "limit": 100}'""",
    """call query_activities '{"id": "9105"}'""",
    """call what_changed '{"since": "2026-05-01"}'""",
]


def instant(start: str) -> datetime:
    return datetime.fromisoformat(start).replace(tzinfo=UTC)


def zipped(members: dict[str, bytes | str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return buffer.getvalue()


def fit_message(number: int, fields: list[tuple[int, str, int]]) -> bytes:
    """A definition and its one data message. A field is its number, its `struct` code and its value."""
    base_types = {"B": 0x02, "H": 0x84, "I": 0x86}
    definition = struct.pack("<BBBHB", 0x40, 0, 0, number, len(fields))
    definition += b"".join(bytes([field, struct.calcsize(code), base_types[code]]) for field, code, _ in fields)
    return definition + b"\0" + b"".join(struct.pack(f"<{code}", value) for _, code, value in fields)


def fit_file(messages: list[bytes]) -> bytes:
    data = b"".join(messages)
    whole = struct.pack("<BBHI4s", 12, 0x20, 2100, len(data), b".FIT") + data
    crc = 0
    for byte in whole:
        crc ^= byte
        for _ in range(8):
            crc = (crc >> 1) ^ (0xA001 if crc & 1 else 0)
    return whole + struct.pack("<H", crc)


def fit_run(start: str, laps: list[tuple[int, int, int]]) -> bytes:
    """Each lap is its intensity, metres and seconds."""
    began = int(instant(start).timestamp()) - FIT_EPOCH
    messages, metres, seconds = [fit_message(0, [(0, "B", 4)])], 0, 0
    for intensity, distance, duration in laps:
        lap = [(2, "I", began + seconds), (8, "I", duration * 1000), (9, "I", distance * 100), (23, "B", intensity)]
        messages.append(fit_message(19, lap))
        metres, seconds = metres + distance, seconds + duration
    session = [(2, "I", began), (5, "B", 1), (8, "I", seconds * 1000), (9, "I", metres * 100), (16, "B", 150)]
    return fit_file([*messages, fit_message(18, session), fit_message(34, [(253, "I", began), (5, "I", began)])])


def fit_night(woke: str, hrv: int) -> bytes:
    at = int(instant(woke).timestamp()) - FIT_EPOCH
    return fit_file([fit_message(0, [(0, "B", 68)]), fit_message(370, [(253, "I", at), (1, "H", hrv * 128)])])


def exported(number: int, start: str, kind: str, km: float, minutes: float, **more: object) -> Json:
    epoch = instant(start).timestamp() * 1000
    times = {"startTimeGmt": epoch, "startTimeLocal": epoch, "duration": minutes * 60_000}
    return {"activityId": number, "name": "Outing", "activityType": kind, "distance": km * 1e5, **times, **more}


def export() -> bytes:
    activities = [
        exported(8001, "2026-04-26 09:00", "multi_sport", 25.75, 80, parent=True, maxHr=181, activityTrainingLoad=210),
        exported(8002, "2026-04-26 09:00", "open_water_swimming", 0.75, 16, parentId=8001),
        exported(8003, "2026-04-26 09:17", "cycling", 20, 38, parentId=8001, avgHr=155),
        exported(8004, "2026-04-26 09:56", "running", 5, 23, parentId=8001, avgHr=168),
        exported(8005, "2026-05-04 07:00", "running", 6, 34, avgHr=141, maxHr=155, activityTrainingLoad=61),
        exported(8006, "2026-05-06 18:00", "indoor_cycling", 14, 30, avgHr=128),
        exported(8007, "2026-05-10 08:00", "trail_running", 15, 98, avgHr=146, activityTrainingLoad=170),
    ]
    days = [f"2026-05-{day:02}" for day in range(4, 11)]
    files = {
        "me_0_summarizedActivities.json": [{"summarizedActivitiesExport": activities}],
        "UDSFile_1.json": [{"calendarDate": day, "totalSteps": 9000, "currentDayRestingHeartRate": 50} for day in days],
        "1_sleepData.json": [
            {"calendarDate": day, "deepSleepSeconds": 5400, "lightSleepSeconds": 21_000} for day in days
        ],
        "MetricsMaxMetData_1.json": [{"calendarDate": days[0], "vo2MaxValue": 49}],
        "1_healthStatusData.json": [{"calendarDate": days[1], "metrics": [{"type": "HRV", "value": 47}]}],
        "1_userBioMetrics.json": [{"metaData": {"calendarDate": days[2]}, "weight": {"weight": 70_500}}],
        "1_heartRateZones.json": [{"sport": "DEFAULT", "maxHeartRateUsed": 186}],
    }
    recordings = {
        "run.fit": fit_run("2026-05-04 07:00", [(WORK, 3000, 1020)] * 2),
        "night.fit": fit_night("2026-05-08 06:00", 44),
    }
    members: dict[str, bytes | str] = {f"DI_CONNECT/{name}": json.dumps(rows) for name, rows in files.items()}
    return zipped({**members, "DI_CONNECT/Part1.zip": zipped(dict(recordings))})


CSV = """Activity Type,Date,Favorite,Title,Distance,Calories,Time,Avg HR
Trail Running,2026-05-10 08:00:00,false,Hills,9.32,1010,01:38:00,146
Running,2026-05-12 07:10:31,false,Loop,4.35,400,00:39:00,143
Pool Swim,2026-05-13 19:00:12,false,Pool,"1,500",300,00:35:00,--
"""

OLD_PLAN = """Week of,Mon,Tue,Wed,Thu,Fri,Sat,Sun
2026-05-04,Easy 6 km,,Strength + 30m bike,Easy 6 km,,Long 15 km,
2026-05-11,,Easy 7 km,Swim 1500m,Tempo 8 km at 5:00/km,,,10K race
"""

PLAN = """date,workout,sport,distance,pace,max_hr,notes
2026-06-01,Easy run,,8 km,,150,
2026-06-02,Tempo 8 km at 4:50/km,,,,,
2026-06-03,Rest,,,,,
2026-06-04,Easy 8 km,,,,,
2026-06-06,Long run,,18 km,5:40-6:00/km,,
2026-06-09,Intervals,,9 km,4:15/km,,4 x 1 km
2026-06-10,Easy 6 km,,,,,
2026-06-11,Easy 8 km,,,,,
2026-06-13,Long 20 km,,,,,
2026-06-15,Easy 5 km,,,,,
2026-06-16,Spin 45 min,ride,,,,
2026-06-18,Tempo 10 km,,,,,
2026-06-19,Easy 6 km,,,,,
2026-06-19,Strength 30 min,,,,,
2026-06-20,Long run,,22 km,,,
2026-06-21,Rest,,,,,
2026-06-23,Easy 8 km,,,,,
2026-06-28,Half marathon,,,,,
"""


def listed(number: int, start: str, km: float, minutes: float, heart_rate: int) -> Json:
    times = {"startTimeLocal": f"{start}:00", "startTimeGMT": f"{start}:00", "duration": minutes * 60}
    effort = {"averageHR": heart_rate, "maxHR": heart_rate + 15, "activityTrainingLoad": minutes * 2}
    return {"activityId": number, "activityType": {"typeKey": "running"}, "distance": km * 1000, **times, **effort}


class Garmin(http.server.BaseHTTPRequestHandler):
    activities: list[Json] = []
    uploaded = datetime(2026, 6, 8, 6, 30)

    def days(self, path: str, query: dict[str, list[str]]) -> list[date]:
        first, last = (query["startDate"][0], query["endDate"][0]) if "startDate" in query else path.split("/")[-2:]
        worn = (date(2026, 5, 25) + timedelta(offset) for offset in range(30))
        return [day for day in worn if first <= str(day) <= last and day <= self.uploaded.date()]

    def summary(self, day: date) -> Json:
        end = min(self.uploaded, datetime.combine(day + timedelta(1), datetime.min.time())).isoformat()
        chronology = {"endTimestampGmt": end, "endTimestampLocal": end}
        return {
            "calendarDate": str(day),
            "wellnessChronology": chronology,
            "heartRate": {"restingValue": 49 + day.day % 3},
        }

    def reply(self, path: str, query: dict[str, list[str]]) -> object:
        match path.split("/")[1].removesuffix("-service"):
            case "userprofile":
                return {"timeZone": "UTC", "measurementSystem": "metric"}
            case "biometric":
                return [{"sport": "DEFAULT", "maxHeartRateUsed": 188, "lactateThresholdHeartRateUsed": 169}]
            case "activitylist":
                return self.activities[::-1] if query["start"] == ["0"] else []
            case "usersummary":
                return {"data": [self.summary(day) for day in self.days(path, query)]}
            case "sleep":
                return [
                    {"calendarDate": str(day), "sleepTimeSeconds": 26_000 + day.day % 4 * 900}
                    for day in self.days(path, query)
                ]
            case "hrv":
                return [
                    {"calendarDate": str(day), "lastNightAvg": 42 + day.day * 7 % 9} for day in self.days(path, query)
                ]
            case "metrics":
                return [
                    {"generic": {"calendarDate": str(day), "vo2MaxValue": 50}} for day in self.days(path, query)[:1]
                ]
            case "weight":
                return [
                    {"summaryDate": str(day), "latestWeight": {"weight": 69_800}} for day in self.days(path, query)[:1]
                ]
            case "download" if path.endswith("9105"):
                repeats = [(WORK, 1000, 256), (RECOVERY, 400, 160)] * 4
                return zipped(
                    {"run.fit": fit_run("2026-06-09 07:00", [(WARM_UP, 2000, 700), *repeats, (COOL_DOWN, 1400, 500)])}
                )
        return None

    def answer(self, status: int, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self) -> None:
        self.answer(200, b"a.b.c")

    def do_GET(self) -> None:
        url = urlparse(self.path)
        reply = self.reply(url.path, parse_qs(url.query))
        if reply is None:
            self.answer(404, b'{"error": "NotFoundException"}')
        else:
            self.answer(200, reply if isinstance(reply, bytes) else json.dumps(reply).encode())

    def log_message(self, *_: object) -> None:
        pass


class Installation:
    def __init__(self, binary: str, folder: Path) -> None:
        self.binary, self.folder = binary, folder
        self.variables = {"FORMD_CONFIG": "/dev/null", "FORMD_DATA_DIR": str(folder), "TZ": "UTC"}

    def run(self, now: str, *lines: str) -> str:
        """Returns what the last command printed."""
        variables = {**self.variables, "FORMD_NOW": now if "T" in now else f"{now}T12:00:00Z"}
        for line in lines:
            command = [self.binary, *shlex.split(line)]
            printed = subprocess.check_output(command, env=variables, cwd=self.folder, text=True)
        return printed

    def connect(self) -> None:
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Garmin)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.variables |= {
            "GARMIN_PERSONAL_API_BASE_URL": f"http://127.0.0.1:{server.server_port}",
            "GARMIN_PERSONAL_API_KEY": "GCDC_not_a_real_key",
            "FORMD_GARMIN__REQUESTS_PER_MINUTE": "1e6",
        }


def with_files(formd: Installation) -> None:
    formd.run("2026-05-04", "plan import old-plan.csv --goal 47:00", "plan move 2026-05-06 2026-05-05 --workout 1")
    formd.run("2026-05-18", "import export.zip", "import Activities.csv --unit mi", "import race.fit")


def with_garmin(formd: Installation) -> None:
    formd.connect()
    formd.run("2026-06-01", "plan import plan.csv --goal 1:45:00")
    Garmin.activities = [
        listed(9101, "2026-06-01 07:00", 8, 44, 158),
        listed(9102, "2026-06-02 07:00", 8, 39, 163),
        listed(9103, "2026-06-04 07:00", 8, 45, 142),
        listed(9104, "2026-06-07 08:00", 17.5, 101, 147),
    ]
    formd.run("2026-06-08", "sync", "plan excuse 2026-06-10 2026-06-11 --reason 'a cold'")
    # One run is deleted, and another comes again without its heart rate.
    del Garmin.activities[2], Garmin.activities[0]["averageHR"]
    Garmin.activities += [
        listed(9105, "2026-06-09 07:00", 9, 48, 160),
        listed(9106, "2026-06-13 08:00", 12, 70, 149),
        listed(9107, "2026-06-16 18:00", 15, 46, 126),
    ]
    Garmin.uploaded = datetime(2026, 6, 17, 6, 30)
    formd.run(
        LAST_MORNING,
        "sync",
        "log 2026-06-15 run --distance 5km --duration 29m",
        "activity 9107 --sport ride",
        "plan set 2026-06-18 'Easy 7 km'",
        "plan set 2026-06-19 'Easy 4 km' --workout 1",
        "plan set 2026-06-23 'Swim 30 min' --workout 2",
        "plan move 2026-06-20 2026-06-21",
        "plan move 2026-06-21 2026-06-22",
    )


def stored_rows(database: Path, table: str, condition: str) -> list[Json]:
    connection = sqlite3.connect(database)
    connection.row_factory = sqlite3.Row
    rows = [dict(row) for row in connection.execute(f"SELECT * FROM {table} WHERE {condition}")]
    connection.close()
    return [row | {"detail": json.loads(row["detail"])} if "detail" in row else row for row in rows]


def write_lines(name: str, rows: list[Json]) -> None:
    (TARGET / name).write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "export.zip").write_bytes(export())
        (folder / "race.fit").write_bytes(fit_run("2026-05-17 10:00", [(WORK, 5000, 1410), (WORK, 5050, 1400)]))
        for name, text in {"Activities.csv": CSV, "old-plan.csv": OLD_PLAN, "plan.csv": PLAN}.items():
            (folder / name).write_text(text)
        formd = Installation(str(Path(sys.argv[1]).resolve()), folder)
        with_files(formd)
        with_garmin(formd)

        answers = [{"command": line, "answer": json.loads(formd.run(LAST_MORNING, line))} for line in QUESTIONS]
        write_lines("answers.jsonl", answers)
        (TARGET / "exported-plan.csv").write_text(formd.run(LAST_MORNING, "plan export"))
        kinds = "kind IN ('activity', 'baseline', 'plan_day', 'readiness', 'training_load')"
        write_lines("judgments.jsonl", stored_rows(folder / "formd.db", "judgments", kinds))
        write_lines("changes.jsonl", stored_rows(folder / "formd.db", "judgment_changes", "true"))
        for name in ("formd.db", "plan.csv", "Activities.csv"):
            shutil.copyfile(folder / name, TARGET / name)


if __name__ == "__main__":
    main()
