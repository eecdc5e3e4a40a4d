"""The dtypes, their groups, and what each computes in."""

SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
INTEGER = SIGNED + UNSIGNED
HALF = ("float16", "bfloat16")
FLOAT = (*HALF, "float32", "float64")
COMPLEX = ("complex64", "complex128")
ALL = ("bool", *INTEGER, *FLOAT, *COMPLEX)

GROUPS = {
    "signed": SIGNED,
    "unsigned": UNSIGNED,
    "integer": INTEGER,
    "float": FLOAT,
    "complex": COMPLEX,
    "any": ALL,
}
BITS = {name: int("".join(filter(str.isdigit, name)) or 8) for name in ALL}


def is_whole(dtype: str) -> bool:
    """Whether it holds whole numbers. A bool counts."""
    return dtype == "bool" or dtype in INTEGER


def computing(dtype: str) -> str:
    """The type that arithmetic on this dtype is done in."""
    return "float32" if dtype in HALF else dtype


def summing(dtype: str) -> str:
    """The type that `sum` and `prod` accumulate in."""
    if dtype in UNSIGNED:
        return "uint64"
    return "int64" if is_whole(dtype) else computing(dtype)


def inexact(dtype: str) -> str:
    """The type of a quotient, or of a function such as `exp`."""
    return "float64" if is_whole(dtype) else computing(dtype)


def real_part(dtype: str) -> str:
    return f"float{BITS[dtype] // 2}" if dtype in COMPLEX else dtype


def same_size(dtype: str) -> str:
    """The dtype that stands for all of its size in a kernel that only moves data."""
    return "complex128" if dtype == "complex128" else f"uint{BITS[dtype]}"


def promote(left: str, right: str) -> str:
    """The common type of two computing types: the wider wins, and a float beats an integer."""
    if left == right or right == "bool":
        return left
    if left == "bool":
        return right
    if is_whole(left) != is_whole(right):
        return right if is_whole(left) else left
    if not is_whole(left):
        bits = max(BITS[real_part(left)], BITS[real_part(right)])
        return f"complex{2 * bits}" if left in COMPLEX or right in COMPLEX else f"float{bits}"
    if BITS[left] != BITS[right]:
        return max(left, right, key=BITS.__getitem__)
    return "uint64" if BITS[left] == 64 else f"int{2 * BITS[left]}"


def limits(dtype: str) -> tuple[int, int]:
    """The least and greatest value of a dtype that holds whole numbers."""
    if dtype == "bool":
        return 0, 1
    if dtype in UNSIGNED:
        return 0, (1 << BITS[dtype]) - 1
    return -(1 << BITS[dtype] - 1), (1 << BITS[dtype] - 1) - 1
