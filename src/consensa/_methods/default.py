"""The default method.

Rule: a cluster's quality is high if the members keep it together (recall), some set it apart
(precision), and few cut across its border; members that only merge or split it cost little.
Objective: the samples' mean quality, over the ways to select nodes of one tree.
Steps: set aside the clusters that a majority holds exactly, grow the diffusion tree of the other
rows of the coreset, select its best nodes, and let the members' labels vote for all rows.

At two extremes a tree over a sample is the wrong tool. Members that are independent, noisy copies
of one partition get their likeliest labels, and very many small clusters get majority linkage.
"""

from dataclasses import replace
from functools import partial
from typing import Any

from .. import _tuning
from .._fit.choose_k import count_latent_classes, linkage_evidence, tree_evidence
from .._fit.job import Job, Method
from .._fit.likelihood import likelihoods
from .._fit.loop import Fit, converge, scored
from .._fit.many_clusters import fit_many_clusters
from .._fit.respend import respent, specks_among
from .._fit.rules import shares
from .._fit.starts import start_size
from .._fit.strategy import choose_strategy, latent_classes, tree_clusters
from .._fit.sweep import sweep
from .._fit.tally import Sweep
from .._fit.tree_clusters import model_of_selection


def _fit(job: Job) -> Fit:
    strategy = choose_strategy(job, job.n_clusters)
    fit = {"diffusion": _by_tree, "likelihood": _by_likelihood, "linkage": _by_linkage}[strategy](
        job
    )
    return fit._replace(details={**fit.details, "strategy": strategy})


def _by_tree(job: Job) -> Fit:
    coreset, (clusters, k, _), settled = found = tree_clusters(job, job.n_clusters)
    job = replace(job, coreset=coreset, k=min(job.n_clusters or k, len(coreset)))
    details: dict[str, Any] = {"walk_length": _tuning.WALK_STEPS}
    if job.n_clusters is None:
        model = model_of_selection(job, coreset, clusters, k, settled)
        done, details["k_evidence"] = sweep(job.rows.source, model), tree_evidence(found)
    else:
        model, done = job.vote(model_of_selection(job, coreset, clusters, job.k, None).votes)
        for _ in range(_tuning.RESPENDING_ROUNDS):
            if not (specks := specks_among(coreset, done.sizes)):
                break
            before = model.clusters(coreset.sample)
            if (clusters := respent(coreset, before, job.k, specks, job.rng())) is before:
                break
            model, done = job.vote(model_of_selection(job, coreset, clusters, job.k, None).votes)
    return scored(model, done, shares, job.voters)._replace(details=details)


def _by_likelihood(job: Job) -> Fit:
    k, details = job.n_clusters, {}
    if k is None:
        k, details["k_evidence"] = count_latent_classes(job)
    latent = latent_classes(job, k)
    job = replace(job, coreset=latent.coreset)
    first_rule = partial(likelihoods, prior=latent.coreset.sample_weight)
    fit = converge(
        job.rows, likelihoods, Sweep(latent.start()), job.coreset.sample, _tuning.LIKELIHOOD_SWEEPS,
        first_rule=first_rule, scored_by=shares, tolerance=_tuning.LIKELIHOOD_TOLERANCE,
    )  # fmt: skip
    return fit._replace(details=details)


def _by_linkage(job: Job) -> Fit:
    fit = fit_many_clusters(job, job.n_clusters)
    return fit if job.n_clusters else fit._replace(details={"k_evidence": linkage_evidence(fit)})


DEFAULT = Method("auto", _fit, start_size, finds_k=True)
