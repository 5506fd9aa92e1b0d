"""ONNX Runtime sessions. The only importer of that library."""

import os
from typing import Any

# Its builds report to their maker unless this is set before the import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime

onnxruntime.disable_telemetry_events()  # For a program that had imported it already.


def open_session(graph: bytes) -> Any:
    options = onnxruntime.SessionOptions()
    # One request is too small to share between threads; a batch gives each thread its own requests.
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    if not _has_vnni():
        # Signed 8-bit products would saturate on such an x86. The remedy gives the same vectors, a third slower.
        options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _has_vnni() -> bool:
    return "AVX512_ICL" in np.show_config(mode="dicts")["SIMD Extensions"].get("found", ())
