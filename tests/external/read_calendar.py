"""Prints the events of an iCalendar file as JSON. Usage: read_calendar.py FILE"""

import json
import sys
from pathlib import Path

from icalendar import Calendar

events = Calendar.from_ical(Path(sys.argv[1]).read_bytes()).walk("VEVENT")
assert not any(event.errors for event in events)
print(json.dumps([{"uid": it["UID"], "date": str(it.decoded("DTSTART")), "summary": it["SUMMARY"]} for it in events]))
