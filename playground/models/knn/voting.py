"""How neighbours vote. Each row of `voters` holds their classes, from nearest to farthest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.arrays import Floats, Ints


@dataclass(frozen=True)
class VoteRule:
    """Most votes win, and a tie goes to the tied class with the nearest member.

    Under a threshold, the `favoured` class wins exactly where it has its `quota` of votes.
    """

    k: int
    classes: int
    favoured: int = -1
    quota: int = 0

    def winner(self, voters: Ints) -> Ints:
        each = np.arange(len(voters))
        ballots = each[:, None] * self.classes + voters
        support = np.bincount(ballots.ravel())[ballots]
        if self.favoured < 0:
            # argmax takes the first voter of a class with the most votes: the nearest such.
            return voters[each, support.argmax(axis=1)]
        favours = voters == self.favoured
        support[favours] = 0
        rival = voters[each, support.argmax(axis=1)]
        rival[rival == self.favoured] = int(self.favoured == 0)  # no one else got a vote
        return np.where(favours.sum(axis=1) >= self.quota, self.favoured, rival)

    def enough(self) -> Ints:
        """How many votes make each class the winner, however the others fall. k + 1: none do."""
        votes = np.full(self.classes, self.k // 2 + 1)
        if self.favoured >= 0:
            votes = np.maximum(
                votes if self.classes > 2 else np.ones(2, int), self.k - self.quota + 1
            )
            votes[self.favoured] = max(self.quota, 1)
        return votes


def running_votes(voters: Ints, ks: Sequence[float]) -> Floats:
    """The winners for each k, counting each vote once. NaN where there are fewer than k voters."""
    count, most = voters.shape
    each, winners = np.arange(count), np.full((most + 1, count), np.nan)
    # A vote is worth more than any head start, and the nearer a class's first voter, the larger
    # its head start. So the largest tally wins by the rule above.
    tallies = np.zeros((count, int(voters.max(initial=0)) + 1), int).ravel()
    places = np.ascontiguousarray((each[:, None] * (tallies.size // max(count, 1)) + voters).T)
    leader, lead = np.zeros(count, int), np.zeros(count, int)
    for index, place in enumerate(places):
        before = tallies[place]
        tally = tallies[place] = np.where(before, before, most - index) + most + 1
        leader, lead = np.where(tally > lead, voters[:, index], leader), np.maximum(tally, lead)
        winners[index] = leader
    return winners[np.minimum(np.array(ks, int) - 1, most)]
