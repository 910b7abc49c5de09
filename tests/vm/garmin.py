"""Stands in for Garmin inside the virtual machine. Its runs are the lines of a file, each a number of days ago."""

import http.server
import json
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import parse_qs, urlparse

RUNS = Path("/var/tmp/runs")


def run(days_ago: int) -> dict[str, object]:
    start = f"{date.today() - timedelta(days_ago)} 07:00:00"
    figures = {"distance": 8000, "duration": 2700, "activityTrainingLoad": 80}
    return {"activityId": 100 + days_ago, "activityType": {"typeKey": "running"}, "startTimeLocal": start, **figures}


class Garmin(http.server.BaseHTTPRequestHandler):
    def answer(self, status: int, body: str) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def do_POST(self) -> None:
        has_key = any("GCDC_" in value for value in self.headers.values())
        self.answer(200 if has_key else 401, "a.b.c")

    def do_GET(self) -> None:
        url = urlparse(self.path)
        if "activitylist" in url.path and parse_qs(url.query)["start"] == ["0"]:
            self.answer(200, json.dumps([run(days) for days in sorted(map(int, RUNS.read_text().split()))]))
        elif "download" in url.path:
            self.answer(410, "")
        else:
            self.answer(200, "[]")

    def log_message(self, *_: object) -> None:
        pass


http.server.ThreadingHTTPServer(("127.0.0.1", 8099), Garmin).serve_forever()
