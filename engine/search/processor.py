"""Which processor the kernels are compiled for.

Usually this very one. But an image runs on other machines than the one that built it, so its
build compiles for whole classes of processors, and each start takes the best that it can run.
"""

import os
import platform
from collections.abc import Collection, Mapping
from pathlib import Path

BUILT = Path(__file__).parent / "__pycache__" / "processor-classes"
"""Lists the classes that a build compiled for."""

_V2 = frozenset({"cx16", "popcnt", "sahf", "sse3", "sse4.1", "sse4.2", "ssse3"})
_V3 = _V2 | {"avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"}
X86_CLASSES = {"x86-64-v3": _V3, "x86-64-v2": _V2}
"""LLVM's names, the best first, with the features that each needs."""


def classes_within(features: Collection[str]) -> list[str]:
    """The classes whose code a processor with these features runs, the best first."""
    return [name for name, needs in X86_CLASSES.items() if needs <= set(features)] or ["generic"]


def runnable_classes() -> list[str]:
    from llvmlite import binding

    if platform.machine().lower() not in ("x86_64", "amd64"):
        return classes_within(())
    return classes_within([name for name, has in binding.get_host_cpu_features().items() if has])


def environment_for(processor_class: str) -> Mapping[str, str]:
    return {"NUMBA_CPU_NAME": processor_class, "NUMBA_CPU_FEATURES": ""}


def record_built(classes: Collection[str]) -> None:
    BUILT.parent.mkdir(exist_ok=True)
    BUILT.write_text(" ".join(classes))


def built_class() -> str | None:
    """The best class that was built and runs here. With none, numba compiles for this processor."""
    if "NUMBA_CPU_NAME" in os.environ or not BUILT.is_file():
        return None
    built = BUILT.read_text().split()
    return next((name for name in runnable_classes() if name in built), None)
