"""Starts the process behind the Tuning page."""

from arena.workers.inside import take_pipes

if __name__ == "__main__":
    requests, answers = take_pipes()
    # Only now, because they load NumPy.
    from arena.tuning.lens import Request
    from arena.tuning.lens_process import LensProcess

    LensProcess(answers).serve(requests, Request)
