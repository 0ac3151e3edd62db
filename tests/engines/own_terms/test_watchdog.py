import subprocess
import sys

SLOW_EXIT = """
import atexit, time
from engines.evaluation.own_terms.watchdog import Watchdog

watchdog = Watchdog(patience=0.05)
watchdog.files.add("terms.py")
watchdog.start(print)
atexit.register(time.sleep, 0.3)  # the main thread is then outside all Python code
"""


def test_the_watchdog_is_silent_while_python_exits():
    ended = subprocess.run([sys.executable, "-c", SLOW_EXIT], capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "", "")
