/* For C++, what C has built in. std::complex does not work on a device. */
#ifndef OPS_SCALAR_COMPLEX_STRUCT_H
#define OPS_SCALAR_COMPLEX_STRUCT_H

template <class Part> struct ops_complex {
  typedef ops_complex Self;
  Part re, im;

  ops_complex() = default;
  OPS_ANYWHERE constexpr ops_complex(Part real, Part imaginary = 0) : re(real), im(imaginary) {}
  template <class Other>
  OPS_ANYWHERE constexpr explicit ops_complex(ops_complex<Other> z)
      : re((Part)z.re), im((Part)z.im) {}

  friend OPS_ANYWHERE Self operator-(Self a) { return Self(-a.re, -a.im); }
  friend OPS_ANYWHERE Self operator+(Self a, Self b) { return Self(a.re + b.re, a.im + b.im); }
  friend OPS_ANYWHERE Self operator-(Self a, Self b) { return Self(a.re - b.re, a.im - b.im); }
  friend OPS_ANYWHERE Self operator*(Self a, Self b) {
    return Self(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
  }

  /* Smith's method, which does not square the divisor. */
  friend OPS_ANYWHERE Self operator/(Self a, Self b) {
    if (b == Self(0))
      return Self(a.re / (Part)fabs(b.re), a.im / (Part)fabs(b.re));
    if (fabs(b.re) < fabs(b.im)) {
      a = Self(a.im, -a.re);
      b = Self(b.im, -b.re);
    }
    Part slope = b.im / b.re, scale = b.re + b.im * slope;
    return Self((a.re + a.im * slope) / scale, (a.im - a.re * slope) / scale);
  }

  friend OPS_ANYWHERE bool operator==(Self a, Self b) { return a.re == b.re && a.im == b.im; }
  friend OPS_ANYWHERE bool operator!=(Self a, Self b) { return !(a == b); }

  OPS_ANYWHERE Self &operator+=(Self b) { return *this = *this + b; }
  OPS_ANYWHERE Self &operator-=(Self b) { return *this = *this - b; }
  OPS_ANYWHERE Self &operator*=(Self b) { return *this = *this * b; }
  OPS_ANYWHERE Self &operator/=(Self b) { return *this = *this / b; }
};

#endif
