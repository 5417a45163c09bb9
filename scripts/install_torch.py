"""Installs a CPU build of torch on Linux without an NVIDIA GPU, where PyPI's build brings gigabytes of CUDA.

Anywhere else, or if no such build is to be had, it leaves torch to the package's own requirements.
"""

import shutil
import subprocess
import sys

REQUIREMENT = "torch>=2.11"
PIP = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
SOURCES = (
    ["--no-index"],  # A wheel in a folder that pip is set up to look in.
    ["--index-url", "https://download.pytorch.org/whl/cpu", "--isolated", "--retries", "1", "--timeout", "15"],
)

if sys.platform == "linux" and not shutil.which("nvidia-smi"):
    print("Installing a CPU build of torch...", flush=True)
    if all(subprocess.run([*PIP, *source, REQUIREMENT], capture_output=True).returncode for source in SOURCES):
        print("Found none, so the default build will be installed.")
