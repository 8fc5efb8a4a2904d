import numpy as np


def choose_k(job):
    return int(np.bincount(job.voters.vocabulary.n_labels, job.voters.weights).argmax()), {}
