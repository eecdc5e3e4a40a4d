"""Damages the project's own specs at random: their text, their YAML, or the Python inside them."""

import ast
import copy
import functools
import random

import yaml
from support import ROOT

from opsmith.load.extends import read_merged

ODD_TEXT = [*":-[]{}()*&!|>'\"#%@`,?\\\t\n ", "é", "\0", "\r", "\u2028", "<<", "---", "...", ": "]
ODD_DATA = [None, True, 0, -1, 1.5, 2**64, float("nan"), "", "T", "x", "a b", [], [[]], {}, {"": 1}]
ODD_CODE = """
    0; 1; -1; 2; 0.5; 1e400; 9223372036854775807; -9223372036854775808; 10 ** 30; 1j; True; None; ...
    'edge'; b''; (); (1,); ((),); []; [0, 1]; (*(),); inf; nan; float32; T; _; sum; range(3)
    1 // 0; 1 << 99; 2 ** -1; int(nan); range(10 ** 9); zeros(()); zeros((2, 2), int8); max(())
"""
WRAPPERS = """
    -{}; ~{}; not {}; ({},); (*{},); [{}]; {}[0]; {}[-1]; {}[::-1]; {}[1:]; {}[None]; {}[...]; {}[()]
    {}.shape; {}.ndim; {}.size; {}.dtype; {}.item(); {} is None; {} + 1; {} // 2; {} % 3; {} ** 2
    {} / 2; {} >> 1; {} > 0; {} == 1; {0} - {0}; {0} == {0}; {0} and {0}; ({0} if {0} else 1); len({})
    sum({}); max({}); argmin({}); any({}); prod({}); abs({}); int({}); float({}); bool({}); floor({})
    tuple({}); reversed({}); transpose({}); cast({}, int8); cast({}, uint64); cast({}, float16)
    [k for k in {}]; sum({} for _ in range(2)); max({} for _ in range(0)); wrap({}, 2); sqrt({})
"""


def _listed(text):
    return [each.strip() for line in text.strip().split("\n") for each in line.split(";")]


@functools.cache
def originals():
    """The shorter specs as plain data, merged with their bases. Each stands alone."""
    paths = [*(ROOT / "specs").rglob("[!_]*.yaml"), *(ROOT / "tests" / "specs").rglob("*.yaml")]
    specs = [read_merged(path, ROOT).plain() for path in sorted(paths)]
    for spec in specs:
        spec["grad"] = {}
        if isinstance(spec.get("functions"), list):
            spec["functions"] = "\n".join(spec["functions"])
    return [
        spec for spec in specs if len(spec.get("compute", "") + spec.get("functions", "")) < 900
    ]


def _places(data, path=()):
    """Each value's container, its key there, and the keys that lead to it."""
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key, (*path, key)
        if isinstance(data[key], dict | list):
            yield from _places(data[key], (*path, key))


def _damage_text(rng, text):
    at = rng.randrange(len(text))
    return text[:at] + rng.choice([*ODD_TEXT, "", ""]) + text[at + rng.choice((0, 0, 1, 9)) :]


def _damage_data(rng, spec):
    places = list(_places(spec))
    owner, key, _ = rng.choice(places)
    donor, its_key, _ = rng.choice(rng.choice([places, list(_places(rng.choice(originals())))]))
    roll = rng.random()
    if roll < 0.2:
        del owner[key]
    elif roll < 0.5:
        owner[key] = copy.deepcopy(rng.choice(ODD_DATA))
    elif roll < 0.7 or not isinstance(owner, dict):
        owner[key] = copy.deepcopy(donor[its_key])
    elif roll < 0.85:
        owner[rng.choice(["optional", "variadic", "mutable", "sorted", "value_dependent"])] = True
    else:
        owner[its_key] = copy.deepcopy(donor[its_key])


def _damage_code(rng, spec):
    holders = {"compute", "functions", "shape", "let", "that", "at_most", "index_into", "axis"}
    places = [
        (owner, key)
        for owner, key, path in _places(spec)
        if isinstance(owner[key], str) and holders & set(path) and path[-1] != "doc"
    ]
    if not places:
        return
    ((owner, key),) = rng.choices(places, [len(owner[key]) + 10 for owner, key in places])
    try:
        tree = ast.parse(owner[key])
    except SyntaxError:
        return
    nodes = list(ast.walk(tree))
    blocks = [node.body for node in nodes if isinstance(getattr(node, "body", None), list)]
    expressions = [node for node in nodes if isinstance(node, ast.expr)]
    if not expressions:
        return
    if key == "compute" and rng.random() < 0.3:
        _damage_block(rng, rng.choice(blocks), rng.choice(rng.choice(blocks)), expressions)
    else:
        _damage_expression(rng, rng.choice(expressions), expressions)
    owner[key] = ast.unparse(ast.fix_missing_locations(tree))


def _damage_block(rng, block, other, expressions):
    at, test = rng.randrange(len(block)), copy.deepcopy(rng.choice(expressions))
    jump = rng.choice([ast.Break(), ast.Continue(), ast.Return(test), ast.Assert(test)])
    twice = ast.parse("for _ in range(2): pass").body[0]
    twice.body = [block[at]]
    guarded = ast.If(ast.Compare(test, [ast.Gt()], [ast.Constant(1)]), [block[at]], [])
    before = [copy.deepcopy(other), block[at]]
    block[at : at + 1] = rng.choice([[ast.Pass()], before, [jump, block[at]], [twice], [guarded]])


def _damage_expression(rng, node, others):
    names = [each for each in others if isinstance(each, ast.Name)] or others
    choices = [
        ast.unparse(rng.choice(others)),
        ast.unparse(rng.choice(names)),
        rng.choice(_listed(ODD_CODE)),
        *(rng.choice(_listed(WRAPPERS)).format(f"({ast.unparse(node)})") for _ in range(2)),
    ]
    # The text is printed as it stands, whether or not it fits there.
    node.__class__, node.id = ast.Name, f"({rng.choice(choices)})"


def mutated_spec(seed):
    """The text of a spec for the op `Mutant<seed>`, unless the damage is to that name."""
    rng = random.Random(seed)
    spec = copy.deepcopy(rng.choice(originals())) | {"op": f"Mutant{seed}"}
    if rng.random() < 0.8:
        spec.pop("examples", None)
    damages = rng.choices([_damage_code, _damage_data, _damage_text], (7, 2, 1), k=seed % 2 + 1)
    for damage in damages:
        if damage is not _damage_text:
            damage(rng, spec)
    text = yaml.safe_dump(spec, sort_keys=False, allow_unicode=True)
    for _ in range(damages.count(_damage_text)):
        text = _damage_text(rng, text)
    return text
