import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn import linear_model, neural_network
from sklearn.exceptions import ConvergenceWarning

from mlnotes.classification import (
    MLPClassifier,
    Network,
    backpropagate,
    central_differences,
    forward_pass,
    gradient_check,
    network_loss,
    output_probabilities,
    train_network,
)
from mlnotes.core import take

ACTIVATIONS = ["logistic", "tanh", "relu", "identity"]
CORNERS, XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


def problem(K, hidden, activation, seed=0, n=12):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(n, 3)), np.arange(n) % K
    Y = np.eye(K)[y][:, K == 2 :]
    network = Network.random([3, *hidden, Y.shape[1]], activation, rng)
    return network.unflatten(rng.normal(size=network.flatten().size)), X, y, Y


@given(
    st.integers(2, 4),
    st.lists(st.integers(1, 3), max_size=3),
    st.sampled_from(ACTIVATIONS),
    st.integers(0, 1000),
)
def test_backpropagation_passes_the_gradient_check(K, hidden, activation, seed):
    network, X, _, Y = problem(K, hidden, activation, seed)

    def loss(theta):
        return network_loss(network.unflatten(theta), X, Y, 0.7)

    gradient = backpropagate(network, X, Y, 0.7).flatten()
    assert gradient_check(loss, network.flatten(), gradient) < 1e-7


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_training_takes_the_steps_of_scikit_learn(K, activation):
    network, X, y, Y = problem(K, [4, 3], activation, n=300)
    X /= 4  # scikit-learn clips probabilities below 2e-16, so keep clear of them
    peer = neural_network.MLPClassifier(
        (4, 3), activation, alpha=0.5, batch_size=300, learning_rate_init=0.01
    ).partial_fit(X, y, classes=range(K))
    peer.coefs_ = [W.T.copy() for W in network.weights]
    peer.intercepts_ = [b.copy() for b in network.biases]
    del peer._optimizer  # so that Adam's averages start afresh
    states = take(train_network(network, X, Y, 0.5, batch_size=300, random_state=0), 5)
    for state in states[:-1]:
        assert_allclose(peer.partial_fit(X, y).loss_, state.loss, rtol=1e-6)
    for W, coefs in zip(states[-1].network.weights, peer.coefs_, strict=True):
        assert_allclose(W.T, coefs, rtol=1e-6)


def test_small_cases_by_hand():
    chain = Network([[[1]], [[1]]], [[0], [0]])
    assert output_probabilities(forward_pass(chain, [[1]])[1]).item() == expit(expit(1))
    unit = Network([[[2]]], [[0]])
    gradient = backpropagate(unit, np.zeros((10, 1)), np.zeros(10), alpha=1)
    assert_allclose(gradient.flatten(), [0.2, 0.5])  # (λ/n) W, and p - y
    assert_allclose(central_differences(lambda z: (expit(z[0]) - 1) ** 2 / 2, [0]), -0.125)


def test_huge_scores_have_a_finite_loss():
    assert network_loss(Network([[[1000]]], [[0]]), [[1]], [0]) == 1000
    assert network_loss(Network([[[1000], [-1000]]], [[0, 0]]), [[1]], [[0, 1]]) == 2000


def test_the_check_catches_a_wrong_gradient():
    assert_allclose(gradient_check(lambda t: t @ t, [1, 2], [1, 2]), 1 / 3)
    assert_allclose(gradient_check(lambda t: 1e-200 * (t @ t), [1], [-2e-200]), 1)
    assert gradient_check(lambda t: 1, [1, 2], [0, 0]) == 0
    with pytest.raises(ValueError, match="lost in rounding"):
        central_differences(np.sum, [1e20])
    with pytest.raises(ValueError, match="1 entries"):
        gradient_check(np.sum, [1, 2], [1])


@pytest.mark.parametrize("batch_size", [30, 120])
def test_without_a_hidden_layer_it_is_logistic_regression(batch_size):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 3))
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    y = (X + rng.normal(size=X.shape)).argmax(axis=1)
    ours = MLPClassifier((), alpha=5, batch_size=batch_size, tol=1e-6, random_state=0).fit(X, y)
    peer = linear_model.LogisticRegression(C=1 / 5, tol=1e-8).fit(X, y)
    assert_allclose(ours.predict_proba(X), peer.predict_proba(X), atol=0.01)


@pytest.mark.parametrize("activation", ["logistic", "tanh", "relu"])
def test_the_defaults_learn_xor(activation):
    model = MLPClassifier(activation=activation, random_state=0).fit(CORNERS, XOR)
    assert model.predict_proba(CORNERS)[range(4), XOR].min() > 0.95


def test_the_attributes_have_scikit_learns_layout_and_the_units_of_x():
    X = np.array(CORNERS) * [5, 0.1] + 3
    model = MLPClassifier(6, "tanh", random_state=0).fit(X, XOR)
    (W1, W2), (b1, b2) = model.coefs_, model.intercepts_
    assert_allclose(expit(np.tanh(X @ W1 + b1) @ W2 + b2), model.predict_proba(X)[:, 1:])
    assert model.loss_ == min(model.loss_curve_) and model.n_iter_ == len(model.loss_curve_)


@pytest.mark.parametrize(
    "options, cause", [(dict(max_iter=3), "not settled"), (dict(activation="identity"), "ignoring")]
)
def test_a_failed_fit_warns(options, cause):
    with pytest.warns(ConvergenceWarning, match=cause):
        MLPClassifier(random_state=0, **options).fit(CORNERS, XOR)


@pytest.mark.parametrize("wild", [1e3, 999_999, 1e12])
def test_an_outlier_does_not_squash_its_column(wild):
    X, new = np.random.default_rng(0).normal(size=(2, 200, 2))
    X[0, 1] = wild
    model = MLPClassifier(10, tol=0.02, random_state=0).fit(X, X.sum(axis=1) > 0)
    assert model.compression_.columns.tolist() == [1]
    assert model.score(new, new.sum(axis=1) > 0) > 0.95


def test_detail_within_a_distant_cluster_is_not_blurred():
    rng = np.random.default_rng(0)
    (a, b), far = rng.normal(size=(2, 1400)), rng.random(1400) < 0.3
    X, y = np.c_[a + 40 * far, b], np.where(far, a, b) > 0
    model = MLPClassifier(30, max_iter=2000, random_state=0).fit(X[:400], y[:400])
    assert model.score(X[400:], y[400:]) > 0.95


def test_standardizing_a_batch_at_a_time_changes_nothing(monkeypatch):
    _, X, y, _ = problem(3, [], "relu", n=300)
    X, model = X + 1e9, MLPClassifier(5, tol=1, random_state=0)
    with pytest.warns(ConvergenceWarning, match="ignoring"):  # the labels are random
        whole = model.set_params(alpha=100).fit(X, y).loss_curve_
        monkeypatch.setattr("mlnotes.classification.multilayer.MOST_TO_COPY", 0)
        assert_allclose(model.fit(X, y).loss_curve_, whole)


@pytest.mark.parametrize("gap", [1e-2, 1e-9])
@pytest.mark.parametrize("rule", ["side", "band", "xor"])
def test_a_signal_in_the_gap_between_two_columns_is_learned(rule, gap):
    level, z, other = np.random.default_rng(0).normal(size=(3, 400))
    X = np.c_[level, 5 * (level + gap * z) + 3, other]
    y = {"side": z, "band": abs(z) - 0.7, "xor": z * other}[rule] > 0
    model = MLPClassifier(10, tol=0.02, random_state=0).fit(X[:200], y[:200])
    assert model.score(X[200:], y[200:]) > 0.9


def test_a_gap_that_is_only_noise_is_not_magnified():
    level, z = np.random.default_rng(0).normal(size=(2, 200))
    model = MLPClassifier(10, tol=0.02, random_state=0)
    model.fit(np.c_[level, level + 1e-6 * z], level > 0)
    assert model.score(np.c_[level, level + 0.01 * z], level > 0) > 0.97


@pytest.mark.parametrize(
    "options, cause",
    [
        (dict(hidden_layer_sizes=(0,)), "size"),
        (dict(hidden_layer_sizes=(10**5, 10**5)), "10,000,000"),
        (dict(activation="step"), "activation"),
        (dict(alpha=-1), "alpha"),
        (dict(learning_rate_init=0), "learning rate"),
        (dict(batch_size=0), "batch_size"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        MLPClassifier(**options).fit(CORNERS, XOR)


@pytest.mark.parametrize("outputs, Y", [(1, [-1, 1]), (1, [1]), (2, [0, 1]), (2, [[1, 1], [0, 1]])])
def test_targets_that_do_not_fit_the_outputs_are_refused(outputs, Y):
    with pytest.raises(ValueError, match="Y must"):
        backpropagate(Network.random([1, outputs], "tanh", 0), [[1], [2]], Y)
