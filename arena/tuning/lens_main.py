"""Starts the process behind the Tuning page."""

import threading

from arena.match.worker_main import take_pipes

if __name__ == "__main__":
    requests, answers = take_pipes()
    from arena.tuning.lens_process import LensProcess  # only now, because it loads NumPy

    process = LensProcess(answers)
    threading.Thread(target=process.listen, args=(requests,), daemon=True).start()
    process.work()
