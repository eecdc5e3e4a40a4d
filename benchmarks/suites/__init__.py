"""The suites, by name."""

from . import catalogue

SUITES = {"catalogue": catalogue.SUITE}
