# For an op whose lists hold one item for each dimension in `named`, a tuple that the spec defines.
functions: |
  def along(d, items, otherwise):
      if d not in named:
          return otherwise
      return items[sum(j for j, a in enumerate(named) if a == d)]

  def are_distinct(items):
      return all(item not in items[:j] for j, item in enumerate(items))
