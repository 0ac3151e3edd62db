"""A monkey clicks, drags, scrolls and types through the real window, while a tournament runs.

python benchmarks/stress_window.py [--minutes 30] [--seed 1] [--windows 12] [--log FILE]

The window is opened `--windows` times on one temporary home, and closed in mid-search. The last window has two thirds
of the time, and shows whether memory stays flat. An exception, a Qt warning, a crash, a hang, a dead worker, a process
that is left or growth gives exit status 1. The seed fixes the monkey's choices, but not when searches answer.
The window is drawn off screen, unless QT_QPA_PLATFORM names another platform.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from stress.descendants import Descendants
from stress.props import Files

from engines.search.compiling.kernel_cache import cache_root

_HARMLESS = re.compile(r"This plugin does not support|XDG_RUNTIME_DIR|Fontconfig|QXcbConnection: XCB error")
"""Warnings that are about the platform."""
_ENTRY = re.compile(r" > |^Key ")
_SLACK = {"megabytes": 15, "children": 3, "widgets": 200, "objects": 400, "threads": 8, "files": 16}
"""By how much a count may rise, besides 5%. It depends on what the pages happen to show."""
_SAMPLES_FOR_A_TREND = 300


@dataclass
class Findings:
    faults: list[str] = field(default_factory=list)
    used: set[str] = field(default_factory=set)
    seen: set[str] = field(default_factory=set)
    gestures: int = 0
    closings_in_mid_search: int = 0
    longest_stall: tuple[float, str] = (0.0, "")
    has_event: list[bool] = field(default_factory=list)
    samples: list[dict[str, Any]] = field(default_factory=list)
    """Of the latest window, one a second."""


def sit(folder: Path, seed: str, seconds: float, pause: int, findings: Findings, log: IO[str]) -> None:
    paths = [str(Path(__file__).resolve().parent), str(Path(__file__).resolve().parents[1])]
    environment = {"QT_QPA_PLATFORM": "offscreen", "XAUTHORITY": str(Path.home() / ".Xauthority"), **os.environ}
    environment |= {"PYTHONPATH": os.pathsep.join(paths), "ARENA_KERNEL_CACHE": str(cache_root().resolve())}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(folder))
    environment |= {f"XDG_{kind}_HOME": str(folder) for kind in ("DATA", "CONFIG", "STATE", "CACHE")}
    environment["ARENA_HOME"] = str(folder / "home")
    command = [sys.executable, "-P", "-m", "stress.window_run", seed, str(seconds), str(pause)]
    trail: deque[str] = deque(["opening"], 8)
    findings.samples, has_closed = [], False
    with (
        (folder / "errors").open("w") as sink,
        (folder / "errors").open(errors="replace") as errors,
        subprocess.Popen(command, cwd=folder / "files", env=environment, stdout=subprocess.PIPE, stderr=sink) as window,
    ):

        def note(fault: str) -> None:
            if fault and not any(known.startswith(fault) for known in findings.faults):
                findings.faults.append(f"{fault}\n  in window {seed}, after:\n    " + "\n    ".join(trail))
                print(findings.faults[-1], file=sys.stderr, flush=True)

        def read_errors() -> None:
            text = "".join(line for line in errors.readlines() if not _HARMLESS.search(line))
            stacks = dict.fromkeys(re.sub(r"hread 0x\w+", "hread", text).split("\n\n"))  # many threads wait alike
            note("\n\n".join(stacks).strip())

        for line in window.stdout:
            read_errors()
            log.write(line.decode())
            match facts := json.loads(line):
                case {"did": text}:
                    trail.append(text)
                case {"stall": stall}:
                    findings.longest_stall = max(findings.longest_stall, (stall, trail[-1].strip()))
                case {"sample": _}:
                    findings.samples.append(facts)
                    findings.has_event.append(facts["has_event"])
                case {"used": used, "seen": seen}:
                    has_closed = True
                    findings.used.update(used)
                    findings.seen.update(seen)
                    findings.gestures += facts["gestures"]
                    findings.closings_in_mid_search += facts["in_mid_search"]
        status = window.wait()
        read_errors()
        if status or not has_closed:
            note(f"The window ended {'when closed' if has_closed else 'by itself'}, with status {status}.")


def quarters(samples: list[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    return [samples[len(samples) * part // 4 : len(samples) * (part + 1) // 4] for part in range(4)]


def check_growth(findings: Findings) -> None:
    """In the first half, pages are still being built and caches filled."""
    parts = quarters(findings.samples)
    print("Medians of the last window, by quarter:")
    for name, slack in _SLACK.items():
        medians = [statistics.median(each["sample"][name] for each in part) for part in parts]
        print(f"  {name:10}" + "".join(f"{median:8.0f}" for median in medians))
        if len(findings.samples) >= _SAMPLES_FOR_A_TREND and medians[3] > 1.05 * max(medians[1:3]) + slack:
            grown = Counter(parts[3][-1]["kinds"]) - Counter(parts[2][0]["kinds"])
            findings.faults.append(f"The window's {name} grow. Its new objects: {grown.most_common(5)}")
            print(findings.faults[-1], file=sys.stderr)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--windows", type=int, default=12)
    parser.add_argument("--pause", type=int, default=40, help="milliseconds between gestures")
    parser.add_argument("--log", default=os.devnull, help="a file for every gesture and sample")
    options = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):  # whatever the monkey starts, it has one core
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    short = [20 * options.minutes / (options.windows - 1) for _ in range(options.windows - 1)]
    findings, descendants = Findings(), Descendants()
    with tempfile.TemporaryDirectory(prefix="monkey-") as name, Path(options.log).open("w", buffering=1) as log:
        Files(Path(name, "files")).create()
        for number, seconds in enumerate([*short, 60 * options.minutes - sum(short)]):
            sit(Path(name), f"{options.seed}/{number}", seconds, options.pause, findings, log)
            for command in descendants.end_leftovers():
                findings.faults.append(f"A process is left: {command}")
                print(findings.faults[-1], file=sys.stderr)
        log.write(json.dumps({"unused": sorted(findings.seen - findings.used)}) + "\n")

    used, seen = ({name for name in names if not _ENTRY.search(name)} for names in (findings.used, findings.seen))
    pages = Counter(found[0] for name in used if (found := re.match(r"\w+(?=Page/)", name)))
    print(f"{findings.gestures:,} gestures on {len(used)} distinct controls of {len(seen)} seen")
    print(f"and on {len(findings.used - used)} entries of menus, lists and shortcuts of {len(findings.seen - seen)}")
    print("By page: " + ", ".join(f"{page} {count}" for page, count in sorted(pages.items())))
    print(f"{options.windows} closings, {findings.closings_in_mid_search} in mid-search")
    print(f"A tournament was running in {sum(findings.has_event)} of {len(findings.has_event)} samples")
    if findings.longest_stall[0]:
        print("The longest stall took {:.1f} s of processor time, after {}".format(*findings.longest_stall))
    if len(findings.samples) >= 4:
        check_growth(findings)
    print(f"Faults: {len(findings.faults)}")
    return bool(findings.faults)


if __name__ == "__main__":
    sys.exit(main())
