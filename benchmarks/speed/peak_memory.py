"""Run a command, and print its seconds and its peak resident bytes.

A process of its own, because a child's peak starts from the size of the process that launched it.
"""

import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    started = time.perf_counter()
    status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(time.perf_counter() - started, peak)
    sys.exit(status)
