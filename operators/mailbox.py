"""The one way that items pass between threads."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from operators.items import Block

T = TypeVar("T")

_MOST_BLOCKS = 8192


class Mailbox(Generic[T]):
    """A queue of fixed size. Sound has its own room, and when that is full its sender waits.

    When there is no room for anything else, the sender waits too, or with `on_drop` the oldest gives way.
    With `never_wait` as well, so does the oldest sound. Mailboxes that share `changed` can be waited on together.
    """

    def __init__(
        self,
        size: int,
        on_drop: Callable[[T], None] | None = None,
        changed: threading.Condition | None = None,
        sound_room_s: float = 2.0,
        never_wait: bool = False,
    ) -> None:
        self.items: deque[T] = deque()
        self.closed = False
        self.error: Exception | None = None
        self._size, self._on_drop, self._changed = size, on_drop, changed or threading.Condition()
        self._blocks, self._sound_ns, self._sound_room_ns = 0, 0, round(sound_room_s * 1e9)
        self._never_wait = never_wait

    def put(self, item: T) -> None:
        """Once the mailbox is closed, this does nothing."""
        is_sound = isinstance(item, Block)
        with self._changed:
            while self._on_drop and (self._never_wait or not is_sound) and not (self.closed or self._has_room(item)):
                oldest = next(held for held in self.items if isinstance(held, Block) == is_sound)
                self.items.remove(oldest)
                self._count(oldest, -1)
                self._on_drop(oldest)
            self.wait_for_room(item)
            if not self.closed:
                self.items.append(item)
                self._count(item, 1)

    def wait_for_room(self, like: T) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.closed or self._has_room(like))

    def wait_until_taken(self) -> None:
        """Until only sound is left."""
        with self._changed:
            self._changed.wait_for(lambda: self.closed or len(self.items) == self._blocks)

    def make_room(self, sound_s: float) -> None:
        """Change the room for sound."""
        with self._changed:
            self._sound_room_ns = round(sound_s * 1e9)

    def take(self) -> T:
        """The oldest item. There must be one."""
        with self._changed:
            item = self.items.popleft()
            self._count(item, -1)
            return item

    def close(self, error: Exception | None = None) -> None:
        """No more comes in. The receiver gets what is held, and then the error."""
        with self._changed:
            self.closed, self.error = True, self.error or error
            self._on_drop = None  # it may hold the mailbox's owner, and the two would then wait for the collector
            self._changed.notify_all()

    def abandon(self) -> None:
        """Close, and forget what is held."""
        with self._changed:
            self.items.clear()
            self.close()

    def __iter__(self) -> Iterator[T]:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self.items or self.closed)
                if not self.items:
                    break
                item = self.take()
            yield item
        if self.error:
            raise self.error

    def _has_room(self, item: T) -> bool:
        if isinstance(item, Block):
            return self._blocks < _MOST_BLOCKS and self._sound_ns < self._sound_room_ns
        return len(self.items) - self._blocks < self._size

    def _count(self, item: T, change: int) -> None:
        if isinstance(item, Block):
            self._blocks += change
            self._sound_ns += change * (len(item.samples) * 10**9 // item.rate)
        self._changed.notify_all()
