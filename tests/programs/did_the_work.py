"""did_the_work.py REPORT BACKEND ROUTINE...

Fails unless the backend ran each routine and left nothing to the host without a good reason.
"""

import json
import re
import sys

BLAS = re.compile(r".(gemm.*|symm|hemm|(sy|he)r2?k|tr[sm]m|dot.*)")


def belongs_on_host(call):
    if call["routine"].endswith("copy"):
        return True
    lapack_only = (
        () if BLAS.fullmatch(call["routine"]) else ("unsupported", "singular", "badly_scaled", "inaccurate")
    )
    return call["reason"] in ("trivial", "not_finite", *lapack_only)


def outline(calls):
    return ", ".join(sorted({"{routine} on {backend} ({reason})".format(**call) for call in calls}))


def main(path, backend, *routines):
    with open(path, encoding="utf-8") as lines:
        calls = [call for line in lines for call in json.loads(line)["calls"]]
    done = [call for call in calls if call["backend"] == backend]
    if missing := set(routines) - {call["routine"] for call in done}:
        sys.exit(f"FAIL: {backend} never ran {sorted(missing)}: {outline(calls)}")
    if strays := [call for call in calls if call["backend"] != backend and not belongs_on_host(call)]:
        sys.exit(f"FAIL: calls went past {backend}: {outline(strays)}")
    devices = ", ".join(sorted({call["device"] for call in done}))
    names = " ".join(sorted({call["routine"] for call in done}))
    print(f"{backend} ran {sum(call['count'] for call in done)} calls on {devices}: {names}")


main(*sys.argv[1:])
