"""Kernels on the shipped objects, with scikit-learn's SVM on top."""

from collections import Counter

import numpy as np
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from playground.core.data.dataset import Dataset
from playground.core.structures.grammar import draw_trees
from playground.files.importing.objects import object_dataset
from playground.files.importing.tu import read_tu
from playground.files.resources import SAMPLE_DATA
from playground.files.tables.reading import read_table
from playground.kernels import USUAL_KERNELS, parse_kernel


def mistakes(data, kernel=None, folds=None):
    kernel = parse_kernel(kernel) if kernel else USUAL_KERNELS[data.kind]
    gram = kernel.gram(data.objects, data.objects)
    cv = KFold(folds, shuffle=True, random_state=0) if folds else LeaveOneOut()
    guesses = cross_val_predict(SVC(kernel="precomputed", C=10), gram, data.labels, cv=cv)
    return np.sum(guesses != data.labels)


def test_promoters():
    data = object_dataset(read_table(SAMPLE_DATA / "promoters.csv"))
    assert (mistakes(data, "normalize(spectrum(n=4))"), len(data)) == (6, 106)


def test_mutag():
    data = read_tu(SAMPLE_DATA / "MUTAG")
    first_row = parse_kernel("wl(depth=3)").gram(data.objects[:1], data.objects[:3])
    assert first_row.tolist() == [[374, 210, 206]]
    assert (mistakes(data, "normalize(wl(depth=3))"), len(data)) == (23, 188)


def test_spam_can_be_learned_but_not_perfectly():
    data = object_dataset(read_table(SAMPLE_DATA / "spam.csv"))
    assert data.classes == ("not spam", "spam") and len(set(data.objects)) == 120
    assert 0 < mistakes(data, folds=10) <= 12


def test_sentence_types_of_the_gum_trees(reference):
    data = object_dataset(read_table(reference / "gum_trees.csv"))
    assert np.bincount(data.labels).tolist() == [60, 60, 60]
    assert mistakes(data, folds=10) <= 18


def test_the_grammars_classes_differ_in_fragments_and_not_in_productions():
    data = Dataset.of_objects(*draw_trees(120, 0))
    assert 0 < mistakes(data, folds=10) <= 15
    assert mistakes(data, "normalize(subtree(decay=1e-6))", folds=10) >= 40
    rules = [Counter(), Counter()]
    for tree, label in zip(data.objects, data.labels, strict=True):
        rules[label].update((n.label, *(c.label for c in n.children)) for n in tree.nodes())
    assert rules[0].keys() == rules[1].keys()


def test_a_drawn_tree_depends_on_its_number_and_the_seed_alone():
    few, many, other = draw_trees(5, 1), draw_trees(9, 1), draw_trees(5, 2)
    assert few[0] == many[0][:5] != other[0]
    assert few[1].tolist() == many[1][:5].tolist()
