import os
import subprocess
import sys

import numpy as np
import pytest

from engine.search.native import kernel
from engine.search.vectors import MATRIX_ONE, ONE, dot, load, mix, store, store_bytes
from engine.search.weights import Layout, aligned_records


@kernel
def layer(mind):
    width = mind.weights.shape[1]
    store_bytes(mind.bytes, 0, load(mind.weights, width))
    store(mind.weights, width + 1, mix(mind.matrices, 0, mind.bytes, 0))
    return dot(load(mind.weights, width), load(mind.weights, width + 1))


def sample(width):
    weights = np.random.default_rng(1).integers(-60, 60, (width + 2, width)) / MATRIX_ONE
    weights[width] *= 2
    mind = Layout(width + 2, width, width, (("bytes", np.uint8, (1, width)),)).new_mind(weights)
    return weights, layer(mind), mind["weights"][-1]


@pytest.mark.parametrize("width", [16, 32])
def test_a_layer_computes_what_numpy_does(width):
    weights, product, row = sample(width)
    expected = np.maximum(weights[width], 0) @ weights[:width]
    assert row / ONE == pytest.approx(expected, abs=1 / ONE)
    assert product == pytest.approx(weights[width] @ row / ONE)


def test_a_processor_without_vector_instructions_gets_the_very_same_numbers(tmp_path):
    plain = {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "",
        "NUMBA_CACHE_DIR": str(tmp_path),
    }
    script = f"from {__name__} import sample; print(sample(32)[1:])"
    out = subprocess.check_output([sys.executable, "-c", script], env=os.environ | plain, text=True)
    assert out.strip() == str(sample(32)[1:])


@pytest.mark.parametrize("size", [1, 56, 64, 65])
def test_every_record_starts_on_a_cache_line(size):
    records = aligned_records([("bytes", np.uint8, (size,))], 3)
    assert (records.ctypes.data % 64, records.itemsize % 64) == (0, 0)
