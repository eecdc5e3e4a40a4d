"""Loads the harness's pytest plugin."""

import pytest


def pytest_addoption(pluginmanager: pytest.PytestPluginManager) -> None:
    # Importing a plugin twice is harmless, so another folder's conftest.py may do the same.
    pluginmanager.import_plugin("harness.plugin")
