"""Every benchmark at its quick size, one after another, on simulated homes."""

import subprocess
import sys

BENCHMARKS = (
    "deciders",
    "teaching",
    "matching",
    "commands",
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
    "liars",
    "round_gains simulated",
    "round_overhead",
)

failed = []
for benchmark in BENCHMARKS:
    print(f"\n# {benchmark}\n", flush=True)
    name, *arguments = benchmark.split()
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=False).returncode:
        failed.append(name)
if failed:
    sys.exit(f"Failed: {', '.join(failed)}")
