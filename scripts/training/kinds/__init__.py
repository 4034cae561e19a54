"""The kinds of thing that are drawn. A kind is a public function of one of these modules that fills a `Kit`."""

from __future__ import annotations

from collections.abc import Callable
from inspect import getmembers, isfunction

from ..kit import Kit
from . import abstract, buildings, furniture, machines, nature, vehicles, vessels

Kind = Callable[[Kit], None]

# Each module's share of the drawings. Its kinds share that equally, but for those that it lists in `OFTEN`.
SHARES = {furniture: 0.3, buildings: 0.12, vehicles: 0.08, machines: 0.17, vessels: 0.14, nature: 0.05, abstract: 0.14}
HELD_OUT = ("trolley", "crib", "kiosk", "lighthouse", "tractor", "camera", "pulley", "kettle", "cactus", "anvil")
FLAT = {"plate": 0.7, "facade": 0.8, "floor_plan": 0.6, "sword": 0.3}  # how much more often these are drawn flat
TUMBLING = ("bracket", "flange", "fitting", "machined_block", "nut", "pipe", "shaft", "profile")  # any side may be up

KINDS: dict[str, Kind] = {}
WEIGHTS: dict[str, float] = {}
for module, share in SHARES.items():
    own = {n: f for n, f in getmembers(module, isfunction) if f.__module__ == module.__name__ and n[0] != "_"}
    times = {name: module.OFTEN.get(name, 1) for name in own}
    KINDS |= own
    WEIGHTS |= {name: share * count / sum(times.values()) for name, count in times.items()}
