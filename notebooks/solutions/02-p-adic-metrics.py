# %% 1. The labels and the distances change. The nesting does not.
import numpy as np

seven, thirteen = (draw(notation, 100).axes[1] for notation in ("7.5.6_7", "7.5.6_13"))
assert np.array_equal(seven.images[0].get_array(), thirteen.images[0].get_array())
assert [Hierarchy(f"7.5.6_{r}").labels[-1] for r in (7, 13)] == [279, 903]
assert (distance(0, 7, 7), distance(0, 13, 13)) == (Fraction(1, 7), Fraction(1, 13))

# %% 2. The flat one has two distances. The deep one has eight, each half as common as the last.
flat, deep = Hierarchy("16.16_17"), Hierarchy("2.2.2.2.2.2.2.2_2")
assert flat.pairs == {0: 256 * 240 // 2, 1: 256 * 15 // 2}
assert deep.pairs == {level: 256 * (128 >> level) // 2 for level in range(8)}
assert draw(str(deep), 100).axes[0].get_title() == "Labels: 256 of 256"

# %% 3. Every digit is 2, so the carry never ends and leaves only zeros.
carry, total = 1, []
for digit in digits(-1, 3, length=8):
    carry, digit = divmod(digit + carry, 3)
    total.append(digit)
assert digits(-1, 3, length=8) == (2,) * 8 and (total, carry) == ([0] * 8, 1)
