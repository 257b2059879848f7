"""No value of a kernel on objects is worked out twice."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest

from playground.core.data.kinds import Kind
from playground.core.progress import Cancelled, watched_by
from playground.core.structures.grammar import draw_trees
from playground.core.structures.trees import parse_tree
from playground.kernels import objects, parse_kernel
from playground.kernels.memo import Memo
from playground.kernels.trees import Subtree
from tests.kernels.strategies import array

WORDS = ["a" * length for length in range(1, 41)]


class Lengths:
    """k(x, z) = |x| |z|, with a record of the pairs that it was asked for."""

    takes = Kind.STRINGS

    def __init__(self):
        self.asked = []

    def row(self, x, others):
        self.asked += [frozenset((x, z)) for z in others]
        return np.array([len(x) * len(z) for z in others], float)


def expected(a, b):
    return np.outer([len(x) for x in a], [len(z) for z in b])


def test_subsets_columns_and_built_kernels_cost_nothing_and_a_new_object_one_row(monkeypatch):
    rows, row = [], Subtree.row
    monkeypatch.setattr(objects, "MEMO", Memo())
    monkeypatch.setattr(Subtree, "row", lambda k, x, zs: rows.append(len(zs)) or row(k, x, zs))
    trees = array(draw_trees(20, 0)[0])
    whole = Subtree(0.5).gram(trees, trees)
    assert sum(rows) == 20 * 21 / 2

    rows.clear()
    reread = array([parse_tree(str(tree)) for tree in trees])
    assert np.array_equal(Subtree(0.5).gram(reread[::-2], trees[3:9]), whole[::-2, 3:9])
    kernel = parse_kernel("compose(rbf, normalize(3*subtree(decay=0.5)))")
    kernel.check(trees)
    for index in range(20):
        kernel.gram(trees, trees[[index]])
    assert rows == []

    kernel.gram(array([parse_tree("(NP (D a) (N dog))")]), trees)
    assert rows == [20, 1]


def test_repeats_are_worked_out_once_and_no_objects_are_fine():
    memo, kernel, words = Memo(), Lengths(), ["a", "bb", "a", "bb"]
    assert memo.diag(kernel, words).tolist() == [1, 4, 1, 4]
    assert np.array_equal(memo.gram(kernel, words, words), expected(words, words))
    assert len(kernel.asked) == 3
    assert memo.gram(kernel, [], words).shape == (0, 4)
    assert memo.diag(Lengths(), []).shape == (0,)


def test_changing_a_result_does_not_change_the_next():
    memo, kernel = Memo(), Lengths()
    for _ in range(3):
        gram = memo.gram(kernel, WORDS, WORDS)
        assert np.array_equal(gram, expected(WORDS, WORDS))
        gram[:] = 0


def test_cancelled_work_is_kept_and_carried_on():
    memo, kernel = Memo(), Lengths()

    def watcher(done):
        if len(kernel.asked) > 100:
            raise Cancelled

    with watched_by(watcher), pytest.raises(Cancelled):
        memo.gram(kernel, WORDS, WORDS)
    assert len(kernel.asked) < 200
    assert np.array_equal(memo.gram(kernel, WORDS, WORDS), expected(WORDS, WORDS))
    assert len(kernel.asked) == 40 * 41 / 2


def test_memory_is_bounded_and_answers_stay_right():
    memo = Memo(objects=7, cells=150)
    for kernel in [Lengths() for _ in range(6)]:
        assert np.array_equal(memo.gram(kernel, WORDS[:25], WORDS), expected(WORDS[:25], WORDS))
        assert np.array_equal(memo.diag(kernel, WORDS), np.arange(1, 41) ** 2)
        assert memo.cells <= 150


def test_the_kernel_that_was_used_last_is_forgotten_last():
    memo, (first, second, third) = Memo(kernels=2), [Lengths() for _ in range(3)]
    for kernel in (first, second, first, third, first, second):
        memo.diag(kernel, ["a"])
    assert (len(first.asked), len(second.asked)) == (1, 2)


def test_a_slow_row_blocks_no_other_thread_and_survives_the_table_being_replaced():
    started, released = Event(), Event()

    class Slow(Lengths):
        def row(self, x, others):
            if x == "slow":
                started.set()
                assert released.wait(20)
            return super().row(x, others)

    memo, kernel = Memo(objects=30), Slow()
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(memo.gram, kernel, WORDS[:3], ["slow"])
        assert started.wait(20)
        for words in (WORDS[:25], WORDS[20:]):  # the table grows, and then is full
            assert np.array_equal(memo.gram(kernel, words, words), expected(words, words))
        released.set()
        assert slow.result().tolist() == [[4], [8], [12]]
    assert np.array_equal(memo.gram(kernel, WORDS, WORDS), expected(WORDS, WORDS))
