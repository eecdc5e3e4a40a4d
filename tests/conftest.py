"""Gives these tests the generated tests' harness, and with it the --cuda-library option."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "templates" / "runtime" / "tests"))


def pytest_addoption(pluginmanager):
    pluginmanager.import_plugin("harness.plugin")
