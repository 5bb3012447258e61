import numpy as np
from scipy.special import xlogy

from mlnotes import classification
from mlnotes.classification import (
    DecisionTreeClassifier,
    LogisticRegression,
    MLPClassifier,
    Network,
    Perceptron,
)
from mlnotes.core import take
from mlnotes.regression import Bernoulli, GLMLoss
from tests.awkward.call import COUNTS, GROUP, Call, Symmetry, fitting, reorders, scales

NOISY = np.where(np.arange(60) % 7 == 0, (GROUP + 1) % 3, GROUP)  # classes that overlap
YES = 1.0 * (NOISY == 0)
NETWORK = Network.random([3, 4, 1], "tanh", 0)
EXAMPLES = dict(X=COUNTS, Y=YES)
EACH_ROW = Symmetry("X", "y", then=reorders)
ANY_UNITS = dict(units=Symmetry("X"), offset=Symmetry("X"))


def pruning(function, prune):
    def run(X, y):
        return prune(DecisionTreeClassifier().fit(X, y).tree_).counts

    return Call(function, dict(X=COUNTS, y=NOISY), run=run, rows=Symmetry("X", "y"), **ANY_UNITS)


def rule(function, y):
    return Call(
        function,
        dict(X=COUNTS - 7.1, y=y),
        run=lambda X, y: [state.w for state in take(function(X, y), 4)],
        units=Symmetry("X", then=scales(1)),
    )


def descent(X, y):
    return take(classification.logistic_descent(GLMLoss(X, y, Bernoulli())), 4)[-1].eta


def bowl(theta):
    return theta @ theta


LINEAR = [
    fitting(Perceptron(patience=50), **ANY_UNITS),
    rule(classification.perceptron_rule, 2 * YES - 1),
    rule(classification.multiclass_rule, NOISY),
    fitting(LogisticRegression(), y=NOISY, rows=EACH_ROW, offset=Symmetry("X")),
    fitting(LogisticRegression(C=np.inf), y=YES, rows=EACH_ROW, **ANY_UNITS),
    Call(
        classification.logistic_descent,
        dict(X=COUNTS, y=YES),
        run=descent,
        rows=EACH_ROW,
        **ANY_UNITS,
    ),
]

TREES = [
    fitting(DecisionTreeClassifier(max_depth=3), y=NOISY, rows=EACH_ROW, **ANY_UNITS),
    pruning(classification.prune_chi_square, classification.prune_chi_square),
    pruning(classification.prune_mdl, lambda tree: classification.prune_mdl(tree, 3)),
    pruning(
        classification.prune_cost_complexity,
        lambda tree: classification.prune_cost_complexity(tree, 0.03),
    ),
    pruning(
        classification.cheapest_subtree,
        lambda tree: classification.cheapest_subtree(
            tree, tree.counts.sum(axis=1) - tree.counts.max(axis=1), np.ones(len(tree.parent))
        ),
    ),
    Call(
        classification.grow_tree,
        dict(X=COUNTS, labels=NOISY),
        run=lambda X, labels: [[0], *(s.table for _, s in classification.grow_tree(X, labels))],
        rows=Symmetry("X", "labels"),
        step=True,
        **ANY_UNITS,
    ),
    Call(
        classification.entropy_cuts,
        dict(x=COUNTS[:, 0], y=NOISY),
        rows=Symmetry("x", "y"),
        units=Symmetry("x", then=scales(1)),
        offset=Symmetry("x", then=np.add),
    ),
    Call(
        classification.split_gain,
        dict(table=COUNTS[:6]),
        rows=Symmetry("table"),
        units=Symmetry("table"),
    ),
    Call(
        classification.threshold_bits,
        {},
        dict(labels=NOISY[None], counts=np.bincount(NOISY), f=xlogy(range(61), range(61))),
    ),
]

NETWORKS = [
    fitting(MLPClassifier(5, learning_rate_init=0.1, tol=1), **ANY_UNITS),
    Call(
        classification.forward_pass,
        dict(X=COUNTS),
        run=lambda X: classification.forward_pass(NETWORK, X)[1],
        rows=Symmetry("X", then=reorders),
    ),
    Call(classification.network_loss, EXAMPLES, dict(network=NETWORK), rows=Symmetry("X", "Y")),
    Call(classification.backpropagate, EXAMPLES, dict(network=NETWORK), rows=Symmetry("X", "Y")),
    Call(
        classification.train_network,
        EXAMPLES,
        dict(network=NETWORK, random_state=0),
        rows=Symmetry("X", "Y"),  # as one batch holds them all
    ),
    Call(
        classification.backward_pass,
        dict(delta=YES[:, None] - 0.5),
        dict(network=NETWORK, a=classification.forward_pass(NETWORK, COUNTS)[0]),
        units=Symmetry("delta", then=scales(1)),
        step=True,
    ),
    Call(
        classification.output_probabilities,
        dict(z=COUNTS),
        rows=Symmetry("z", then=reorders),
        offset=Symmetry("z"),
        step=True,
    ),
    Call(
        classification.central_differences,
        dict(theta=COUNTS[0]),
        dict(f=bowl, h=1e-3),
        rows=Symmetry("theta", then=reorders),
        units=Symmetry("theta", "h", then=scales(1)),
    ),
    Call(
        classification.gradient_check,
        dict(theta=COUNTS[0], gradient=COUNTS[1]),
        dict(f=bowl, h=1e-3),
        rows=Symmetry("theta", "gradient"),
        units=Symmetry("theta", "gradient", "h"),
    ),
]

CALLS = LINEAR + TREES + NETWORKS

LONG, MANY = np.arange(60_000.0)[:, None], np.arange(60_000) // 3
LIMITS = {
    "LogisticRegression, features": lambda: LogisticRegression().fit(np.eye(2, 50_000), [0, 1]),
    "LogisticRegression, classes": lambda: LogisticRegression().fit(LONG, MANY),
    "Perceptron": lambda: Perceptron().fit(LONG, MANY),
    "multiclass_rule": lambda: next(classification.multiclass_rule(LONG, MANY)),
    "DecisionTreeClassifier": lambda: DecisionTreeClassifier().fit(LONG, MANY),
    "entropy_cuts": lambda: classification.entropy_cuts(LONG, MANY),
    "MLPClassifier, classes": lambda: MLPClassifier().fit(LONG, MANY),
    "MLPClassifier, weights": lambda: MLPClassifier((20_000, 20_000)).fit(COUNTS, GROUP),
    "MLPClassifier, units": lambda: MLPClassifier(10**6).fit(LONG, MANY % 2),
}
