"""Every benchmark at its quick size, one after another, on simulated homes."""

import subprocess
import sys
import time

BENCHMARKS = (
    "deciders",
    "teaching",
    "matching",
    "interfaces.node",
    "interfaces.server",
    "journal",
    "page",
    "resident",
    "year",
    "habits_found",
    "habits_lived",
    "habits_recorded",
    "habits_speed",
    "situations",
    "routines",
    "teacher_index",
    "recommending",
    "operating",
    "many_members",
    "liars",
    "round_gains",
    "round_overhead",
)

failed = []
for name in BENCHMARKS:
    print(f"\n# {name}\n", flush=True)
    began = time.monotonic()
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=False).returncode:
        failed.append(name)
    print(f"({time.monotonic() - began:.0f} s)")
if failed:
    sys.exit(f"Failed: {', '.join(failed)}")
