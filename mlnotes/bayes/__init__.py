"""Bayesian learning and Markov chain Monte Carlo."""

from mlnotes.bayes.chain_diagnostics import effective_sample_size, r_hat
from mlnotes.bayes.description_length import TwoPartCode, context_counts, two_part_code
from mlnotes.bayes.gaussian_naive_bayes import GaussianNB, class_moments, naive_log_joint
from mlnotes.bayes.generative import GenerativeClassifier
from mlnotes.bayes.gibbs_sampling import gibbs
from mlnotes.bayes.hypotheses import Belief, bayes_rule, update_beliefs
from mlnotes.bayes.metropolis import Move, RandomWalk, ScalingWalk, metropolis_hastings
from mlnotes.bayes.network_tables import conditional_table, family_counts

__all__ = [
    "Belief",
    "GaussianNB",
    "GenerativeClassifier",
    "Move",
    "RandomWalk",
    "ScalingWalk",
    "TwoPartCode",
    "bayes_rule",
    "class_moments",
    "conditional_table",
    "context_counts",
    "effective_sample_size",
    "family_counts",
    "gibbs",
    "metropolis_hastings",
    "naive_log_joint",
    "r_hat",
    "two_part_code",
    "update_beliefs",
]
