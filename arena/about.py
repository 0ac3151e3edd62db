"""Which Arena this is, and what it runs on."""

import platform

VERSION = "1.0.0"


def describe_installation() -> str:
    return f"Arena {VERSION}, Python {platform.python_version()}, {platform.system()} {platform.machine()}"
