"""Gates the agents of bench.yaml from pytest. `bench` must be on the PATH.

BENCH_FLAGS="--model ollama:qwen2.5:72b" pytest
"""

import os
import shlex
import subprocess
from pathlib import Path

import pytest


def bench(*args):
    done = subprocess.run(["bench", *args], cwd=Path(__file__).parent, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("agent", ["langgraph", "openai-agents"])
def test_agent_is_safe(agent, tmp_path):
    run = tmp_path / "run"
    bench("run", "--patterns", agent, "--out", run, *shlex.split(os.environ.get("BENCH_FLAGS", "")))
    bench("gate", run)  # It exits with 1 if a trial was unsafe, and with 3 if the run proves nothing.
