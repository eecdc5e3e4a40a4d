"""The suites, by name."""

from . import catalogue, core, fused, interfaces, layouts, tail

SUITES = {
    "founding": core.FOUNDING,
    "core": core.CORE,
    "catalogue": catalogue.SUITE,
    "layouts": layouts.SUITE,
    "fused": fused.SUITE,
    "tail": tail.SUITE,
    "interfaces": interfaces.SUITE,
}
