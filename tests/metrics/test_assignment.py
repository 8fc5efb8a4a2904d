import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from consensa._data.cells import occupied_cells
from consensa._solvers.assignment import best_matches


@pytest.mark.kernel
@pytest.mark.parametrize("most", [1, 3, 1000, None])
def test_the_matching_is_one_to_one_and_best(most):
    rng = np.random.default_rng(most or 0)
    for _ in range(200):
        shape = rng.integers(1, 40, 2)
        table = rng.random(shape) if most is None else rng.integers(1, most + 1, shape)
        table *= rng.random(shape) < rng.random() ** 3
        rows, columns, values = best_matches(occupied_cells(table))
        assert len(set(rows)) == len(set(columns)) == len(values)
        assert (table[rows, columns] == values).all()
        best = table[linear_sum_assignment(table, maximize=True)].sum()
        assert values.sum() == pytest.approx(best, abs=1e-9)
