"""Arguments that share features or variables, given as pandas objects in different orders."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from mlnotes import latent, linalg, optimization, regression, sparsity, timeseries
from tests.awkward.call import COUNTS, GROUP, numbers

NAMES = ["bread", "milk", "rice"]
X = pd.DataFrame(COUNTS + 1, columns=NAMES)
Q, v = X.cov(), pd.Series([1.0, 2, 4], NAMES)
rows, limits = X[:2], [90, 80]
clusters = latent.NormalClusters(0, 10, 1)

# Each takes a function that rearranges, or leaves alone, the one argument under test.
CALLS = {
    "linprog": lambda f: optimization.linprog(f(-v), rows, limits).x,
    "linprog, equalities": lambda f: optimization.linprog([1, 2, 4], rows, limits, f(X[:1]), [9]).x,
    "slack_tableau": lambda f: optimization.slack_tableau(f(v), rows, limits),
    "barrier": lambda f: optimization.barrier(-v, rows, limits, f(v / 9)),
    "quadprog": lambda f: optimization.quadprog(Q, f(v)).x,
    "quadprog, walls": lambda f: optimization.quadprog(Q, [1, 2, 4], f(rows), limits).x,
    "conjugate_gradient": lambda f: optimization.conjugate_gradient(Q, v, f(v)),
    "solve": lambda f: linalg.solve(Q, f(v)),
    "power_iteration": lambda f: linalg.power_iteration(Q, f(v)),
    "eigsh": lambda f: linalg.eigsh(f(Q), 2),
    "quadprog, Q alone": lambda f: optimization.quadprog(f(Q), [1, 2, 4]).x,
    "lms": lambda f: regression.lms(X, GROUP, 1e-4, start=f(v)),
    "tikhonov": lambda f: sparsity.tikhonov(X, GROUP, f(rows)),
    "lloyd": lambda f: latent.lloyd(X, f(rows)),
    "KMeans": lambda f: latent.KMeans(2, init=f(rows)).fit(X).inertia_,
    "GaussianMixture": lambda f: latent.GaussianMixture(2, means_init=f(rows)).fit(X).means_,
    "nmf_steps": lambda f: latent.nmf_steps(X, np.ones((60, 2)), f(rows)),
    "predictive_density": lambda f: latent.predictive_density(f(rows), X, GROUP, clusters, 1),
    "run_var": lambda f: timeseries.run_var(np.eye(3)[None] / 2, rows, f(X)),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_one_order_gives_the_answer_for_arrays_and_two_are_refused(call):
    assert_array_equal(numbers(call(lambda given: given)), numbers(call(np.asarray)))
    with pytest.raises(ValueError, match="different orders"):
        numbers(call(lambda given: given[NAMES[::-1]]))
