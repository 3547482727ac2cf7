"""NumPy's products, against einsum's own loops."""

import numpy as np

random = np.random.default_rng(1)
for dtype in (np.float32, np.float64):
    a = random.integers(-8, 9, (301, 157)).astype(dtype)
    b = random.integers(-8, 9, (157, 203)).astype(dtype)
    np.testing.assert_array_equal(a @ b, np.einsum("ik,kj", a, b))
    np.testing.assert_array_equal(a @ a.T, np.einsum("ik,jk", a, a))
# NumPy learns of an invalid operation from the exception flags.
with np.errstate(invalid="raise"), np.testing.assert_raises(FloatingPointError):
    np.ones(2) @ np.array([-np.inf, np.inf])
print("NumPy", np.__version__, "from", np.__path__[0])
