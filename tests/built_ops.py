"""`make test-cuda` and `make gpu-test` build only the ops whose ids match OPS, if it is given."""

import os
import re

from oplib.infer import registry


def is_built(name):
    op_id = registry[name].__module__.rpartition(".")[2]
    return bool(re.search(os.environ.get("CUDA_OPS", ""), op_id))
