extends: _binary.yaml
outputs:
  C:
    doc: Whether the comparison holds. With a NaN it never does.
    dtype: bool
