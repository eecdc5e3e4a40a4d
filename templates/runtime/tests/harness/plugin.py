"""Chooses the device that the tests run their kernels on."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--cuda-library",
        metavar="PATH",
        default=None,
        help="run kernels through this CUDA shared library in place of the CPU",
    )


@pytest.fixture(scope="session")
def cuda_library(pytestconfig: pytest.Config) -> str | None:
    """The path given as --cuda-library, or None to run on the CPU."""
    path: str | None = pytestconfig.getoption("cuda_library", default=None)
    return path
