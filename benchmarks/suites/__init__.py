"""The suites, by name."""

from . import catalogue, core, fused, interfaces, layouts, tail, training

SUITES = {
    "founding": core.FOUNDING,
    "core": core.CORE,
    "catalogue": catalogue.SUITE,
    "layouts": layouts.SUITE,
    "fused": fused.SUITE,
    "tail": tail.SUITE,
    "interfaces": interfaces.SUITE,
    # Last, since our own process then has PyTorch in it.
    "torch": training.SUITE,
}
