"""A bounded queue that drops its oldest items, and counts them so that its reader can be told."""

from collections import deque
from typing import Generic, TypeVar

Item = TypeVar("Item")

CAPACITY = 100_000


class Backlog(Generic[Item]):
    """Used under the session's lock."""

    def __init__(self) -> None:
        self._items: deque[Item] = deque(maxlen=CAPACITY)
        self._dropped = 0

    def __bool__(self) -> bool:
        return bool(self._items)

    def add(self, item: Item) -> None:
        self._dropped += len(self._items) == CAPACITY
        self._items.append(item)

    def take(self) -> Item:
        return self._items.popleft()

    def take_dropped(self) -> int:
        """How many have been dropped since this was last asked."""
        dropped, self._dropped = self._dropped, 0
        return dropped
