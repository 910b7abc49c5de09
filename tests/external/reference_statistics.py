"""Prints tests/it/reference_statistics.json: what SciPy makes of the gappy series in tests/it/tools.rs."""

import json
from datetime import date, timedelta

import numpy as np
from scipy import stats

TODAY = date(2026, 6, 15)
# Keyed by days before today.
Series = dict[int, float]
NIGHTS = [back for back in range(100) if back % 7 != 3 and back % 11 != 5]
HRV: Series = {b: 60 - 0.15 * b + b * 37 % 13 - (25 if b == 9 else 0) for b in NIGHTS}
SLEEP: Series = {b: 6 + (b + 1) * 37 % 13 / 8 + b % 4 / 4 for b in NIGHTS}


def window(series: Series, newest: int, oldest: int) -> Series:
    return {back: value for back, value in series.items() if newest <= back <= oldest}


def trend(days: int) -> dict[str, object]:
    series = window(HRV, 1, days)
    values = list(series.values())
    slope = stats.linregress([-back for back in series], values).slope
    return {"/n": len(values), "/mean": np.mean(values), "/sd": np.std(values, ddof=1), "/slope_per_day": slope}


def comparison(days: int) -> dict[str, object]:
    a, b = list(window(HRV, 1, days).values()), list(window(HRV, days + 1, 2 * days).values())
    d = stats.ttest_ind(a, b).statistic * np.sqrt(1 / len(a) + 1 / len(b))
    change = (np.mean(a) / np.mean(b) - 1) * 100
    return {"/a/n": len(a), "/b/n": len(b), "/b/mean": np.mean(b), "/cohens_d": d, "/delta_pct": change}


def lagged(a: Series, b: Series, lag: int) -> tuple[float, int]:
    pairs = [(value, b[back - lag]) for back, value in a.items() if back - lag in b]
    return stats.pearsonr(*zip(*pairs, strict=True)).statistic, len(pairs)


def correlation(days: int, lag: int) -> dict[str, object]:
    a, b = window(HRV, 1, days), window(SLEEP, 1, days)
    r, n = lagged(a, b, lag)
    shared = max(0, lagged(a, a, 1)[0] * lagged(b, b, 1)[0])
    effective = n * (1 - shared) / (1 + shared)
    p = 2 * stats.t.sf(abs(r) * np.sqrt((effective - 2) / (1 - r * r)), effective - 2)
    return {"/n": n, "/r": r, "/effective_n": effective, "/could_be_chance": bool(p >= 0.05)}


def anomalies() -> dict[str, object]:
    found = []
    for back, value in window(HRV, 0, 90).items():
        before = list(window(HRV, back + 1, back + 60).values())
        if len(before) >= 14 and abs(z := stats.zmap([value], before, ddof=1)[0]) > 2:
            found.append((back, z))
    expected: dict[str, object] = {"/total": len(found)}
    for index, (back, z) in enumerate(found):
        expected[f"/anomalies/{index}/date"] = str(TODAY - timedelta(back))
        expected[f"/anomalies/{index}/sd_distance"] = z
    return expected


def case(tool: str, expected: dict[str, object], **arguments: object) -> str:
    rounded = {key: round(float(it), 5) if isinstance(it, float) else it for key, it in expected.items()}
    return json.dumps({"tool": tool, "arguments": arguments, "expected": rounded})


BOTH = {"metric_a": "hrv", "metric_b": "sleep_hours"}
CASES = [
    case("get_metric_trend", trend(30), metric="hrv"),
    case("get_metric_trend", trend(80), metric="hrv", days=80),
    case("compare_periods", comparison(28), metric="hrv"),
    case("compare_periods", comparison(10), metric="hrv", days=10),
    case("correlate", correlation(90, 0), **BOTH),
    case("correlate", correlation(60, 1), **BOTH, days=60, lag_days=1),
    case("find_anomalies", anomalies(), metric="hrv"),
]
print("[\n" + ",\n".join(CASES) + "\n]")
