"""Spells users' text and names so that C, C++ and CUDA read them as nothing more."""

import math
import re

from opsmith import dtypes
from opsmith.printers.names import Names

TOKENS = {dtype: f"{dtype[0]}{dtypes.BITS[dtype]}" for dtype in dtypes.ALL} | {"bfloat16": "bf16"}
"""Each dtype's suffix in C names."""

_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await
    co_return co_yield compl concept const const_cast consteval constexpr constinit continue
    decltype default defined delete do double dynamic_cast else enum explicit export extern false
    float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr
    operator or or_eq private protected public register reinterpret_cast requires restrict return
    short signed sizeof static static_assert static_cast struct switch template this thread_local
    throw true try typedef typeid typename typeof typeof_unqual union unsigned using virtual void
    volatile while xor xor_eq
"""
_CUDA = "blockDim blockIdx dim3 gridDim half threadIdx warpSize"
_MACROS = """
    BIG_ENDIAN BUFSIZ BYTE_ORDER CLOCKS_PER_SEC CMPLX CMPLXF DECIMAL_DIG EOF HUGE HUGE_VAL HUGE_VALF
    HUGE_VALL I INFINITY LITTLE_ENDIAN L_tmpnam MAXFLOAT NAN NDEBUG NFDBITS NULL NZERO PDP_ENDIAN
    P_tmpdir SNAN SNANF SNANL WIN32 alloca assert complex errno fpclassify i386 imaginary isfinite
    isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal issubnormal
    isunordered iszero linux major math_errhandling minor noreturn offsetof signbit stderr stdin
    stdout sun unix va_arg va_copy va_end va_list va_start
"""
_LIBC = "FILE abort abs calloc free labs llabs main malloc memcmp memcpy memmove memset std strcmp"
_MATHS = """
    acos acosh asin asinh atan atan2 atanh cabs cbrt ceil cimag conj copysign cos cosh creal erf
    erfc exp exp2 expm1 fabs floor fma fmax fmin fmod frexp hypot ldexp lgamma log log10 log1p log2
    nan nearbyint pow remainder rint round sin sinh sqrt tan tanh tgamma trunc
"""
RESERVED = frozenset(
    f"{_KEYWORDS} {_CUDA} {_MACROS} {_LIBC} {_MATHS}".split()
    + [f"{function}f" for function in _MATHS.split()]
)

# Whole families. No ending takes a name out of the first, so it is given a beginning instead.
_PREFIXED = re.compile(r"_[A-Z_]|opsi?_|OPSI?_|cuda[A-Z]|CU(DA)?(RT)?_")
_PATTERNED = re.compile(
    r"\w+_t|E[A-Z0-9]{2,}|(PRI|SCN)[a-zX]\w*[^_]|W(NOHANG|UNTRACED|STOPPED|EXITED|CONTINUED|NOWAIT)"
    r"|[A-Z][A-Z0-9_]*_(MAX|MIN|WIDTH|BIT|C)"
    r"|(M|FP|FE|FD|FLT|DBL|LDBL|MATH|SEEK|EXIT|CLOCK|TIMER?|ATOMIC|PTHREAD|SCHED)_\w*[^_]"
)


def is_reserved(name: str) -> bool:
    """Whether a language, its headers or the runtime may have a use for this name."""
    return bool(name in RESERVED or _PREFIXED.match(name) or _PATTERNED.fullmatch(name))


class CNames(Names):
    """Hands out C identifiers that are neither reserved nor taken."""

    def is_reserved(self, name: str) -> bool:
        return is_reserved(name)

    def fresh(self, name: str) -> str:
        return super().fresh(f"my_{name.lstrip('_')}" if _PREFIXED.match(f"{name}_") else name)


def c_string(text: str) -> str:
    """A literal of the text's UTF-8 bytes, in ASCII. It is not safe as a format."""
    escapes = {ord("\\"): "\\\\", ord('"'): '\\"', ord("\n"): "\\n", ord("\t"): "\\t"}
    # Octal, as a hexadecimal escape would swallow the digits that follow it.
    spelled = "".join(
        escapes.get(byte) or (chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}")
        for byte in text.encode(errors="replace")
    )
    return '"' + re.sub(r"(?<=\?)\?", r"\\?", spelled) + '"'


def c_comment(text: str) -> str:
    """A whole comment, on one line, that the text can neither end nor continue."""
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    line = re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?\?)(?=[=/'()!<>-])", " ", line)
    return f"/* {line} */"


def c_int(number: int) -> str:
    """An int64 constant. The least has no literal of its own."""
    least, greatest = dtypes.limits("int64")
    return {least: "INT64_MIN", greatest: "INT64_MAX"}.get(number, str(int(number)))


def c_double(number: float) -> str:
    """A double constant. Those that are not finite need <math.h>."""
    if math.isfinite(number):
        return repr(float(number))
    return "NAN" if math.isnan(number) else "INFINITY" if number > 0 else "-INFINITY"
