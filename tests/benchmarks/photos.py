"""Redrawing the sample photograph, beside scikit-learn's KMeans on the same pixels."""

from functools import partial

from playground.engine import edits
from playground.engine.evaluate import evaluate
from playground.engine.photos.compression import compress
from playground.files.samples import sample_named
from tests.benchmarks.timing import Result, in_turn


def redraws(options):
    from sklearn.cluster import KMeans

    opened = edits.set_knob(sample_named("photo").load(edits.opening()), "k", 1)
    earlier = evaluate(opened)
    pixels = opened.data.photo.pixels.reshape(-1, 3).astype(float)

    def ours(k, hurried):
        compress(evaluate(edits.set_knob(opened, "k", k), earlier, hurried).require())

    def theirs(k):
        fit = KMeans(k, n_init=1, tol=0, random_state=0).fit(opened.data.points)
        return fit.cluster_centers_[fit.predict(pixels)]

    for k, hurried in ((8, False), (64, False), (64, True)):
        mine, peer = in_turn(partial(ours, k, hurried), partial(theirs, k))
        work = f"redraw a photograph, k = {k}{', in a drag' * hurried}"
        yield Result(work, len(pixels), mine, "scikit-learn", peer)
