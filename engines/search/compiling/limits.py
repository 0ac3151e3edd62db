"""When a compiled search must stop."""

from engines.search.backend import Allowance
from engines.search.compiling.intrinsics import CLOCK_ADDRESS, NEVER, clock_deadline, load_shared, read_clock
from engines.search.compiling.jit import Record, inline


class Limited(Record):
    """A search's count of nodes, and its `Allowance`, which Python must keep alive."""

    nodes: int
    node_limit: int
    deadline: int
    clock_address: int
    stop_address: int
    stopped: int


def allow(search: Limited, allowance: Allowance) -> None:
    search.node_limit = NEVER if allowance.nodes is None else min(allowance.nodes, NEVER)
    search.deadline, search.clock_address = clock_deadline(allowance.deadline), CLOCK_ADDRESS
    search.stop_address, search.stopped = allowance.stop.address, 0


@inline
def count_node(search: Limited, between_checks: int) -> bool:
    """False once the search must stop."""
    if search.nodes >= search.node_limit or (
        search.nodes % between_checks == 0
        and (load_shared(search.stop_address) or read_clock(search.clock_address) >= search.deadline)
    ):
        search.stopped = 1
        return False
    search.nodes += 1
    return True
