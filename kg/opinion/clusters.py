"""Cluster texts by TF-IDF, with k-means or DBSCAN, as the public-opinion paper does."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from kg.opinion.texts import Text

Method = Literal["kmeans", "dbscan"]

_LEAST_TEXTS = 5
_MOST_WORDS = 5000
_MOST_CLUSTERS, _DIMENSIONS = 16, 50
_RADIUS = 0.6  # of cosine distance
_WORKING_MEGABYTES = 64
_WORDS_KEPT, _TEXTS_KEPT = 8, 3


class Cluster(NamedTuple):
    size: int
    words: list[str]
    typical: list[Text]


def cluster_texts(worded: Mapping[Text, Sequence[str]], method: Method) -> list[Cluster]:
    """The largest first. DBSCAN's noise is in none, and nor is a text that shares no word with another."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts = list(worded)
    vectorizer = TfidfVectorizer(analyzer=worded.__getitem__, min_df=2, max_features=_MOST_WORDS, sublinear_tf=True)
    try:
        weights = vectorizer.fit_transform(texts)
    except ValueError:  # no word is in two texts
        return []
    rows = np.flatnonzero(weights.getnnz(axis=1))
    if len(rows) < _LEAST_TEXTS:
        return []
    weights, words = weights[rows], vectorizer.get_feature_names_out()
    group = _k_means if method == "kmeans" else _dbscan
    labels = group(weights)
    clusters = []
    for label in sorted(set(labels.tolist()) - {-1}):
        members = np.flatnonzero(labels == label)
        centre = np.asarray(weights[members].mean(axis=0)).ravel()
        top = [words[n] for n in np.argsort(-centre, kind="stable")[:_WORDS_KEPT] if centre[n]]
        nearest = members[np.argsort(-(weights[members] @ centre), kind="stable")[:_TEXTS_KEPT]]
        clusters.append(Cluster(len(members), top, [texts[n] for n in rows[nearest]]))
    return sorted(clusters, key=lambda cluster: (-cluster.size, cluster.words))


def elbow(errors: Sequence[float]) -> int:
    """Given the SSE for k = 1, 2, …, the k at which it lies furthest below the line from its first to its last."""
    return int((np.linspace(errors[0], errors[-1], len(errors)) - errors).argmax()) + 1


def _k_means(weights: Any) -> Any:
    """In the main directions of the weights: in all of them, short posts are about equally far from each other."""
    from sklearn.cluster import KMeans
    from sklearn.decomposition import TruncatedSVD
    from sklearn.preprocessing import normalize
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):  # threads would add up in another order on another machine
        if min(weights.shape) > _DIMENSIONS:
            vectors = normalize(TruncatedSVD(_DIMENSIONS, random_state=0).fit_transform(weights))
        else:
            vectors = weights.toarray()
        most = min(_MOST_CLUSTERS, len(np.unique(vectors.round(6), axis=0)))
        fits = [KMeans(k, n_init=1, random_state=0).fit(vectors) for k in range(1, most + 1)]
    # With as many clusters as there are different texts, the SSE has reached 0 and stays there.
    return fits[min(elbow([fit.inertia_ for fit in fits] + [0.0] * (most < _MOST_CLUSTERS)), most) - 1].labels_


def _dbscan(weights: Any) -> Any:
    from sklearn import config_context
    from sklearn.cluster import DBSCAN

    with config_context(working_memory=_WORKING_MEGABYTES):
        return DBSCAN(eps=_RADIUS, min_samples=_LEAST_TEXTS, metric="cosine").fit_predict(weights)
