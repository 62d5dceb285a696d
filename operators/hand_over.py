from collections.abc import Callable
from typing import TypeVar

from reactivex import Observable, abc
from reactivex.disposable import CompositeDisposable, Disposable

from operators.items import Frame
from operators.mailbox import Mailbox
from operators.produce import produce

T = TypeVar("T")


def hand_over(size: int = 1, on_drop: Callable[[T], None] | None = None) -> Callable[[Observable[T]], Observable[T]]:
    """Go on in another thread: `observe_on` with a bounded queue.

    When `size` frames are waiting the sender waits too, or with `on_drop` the oldest is dropped and passed to it.
    A live frame's sender waits until it is taken, so that the next is newer than if it had queued.
    """

    def apply(source: Observable[T]) -> Observable[T]:
        def subscribe(observer: abc.ObserverBase[T], scheduler: abc.SchedulerBase | None = None) -> abc.DisposableBase:
            mailbox = Mailbox(size, on_drop)

            def put(item: T) -> None:
                mailbox.put(item)
                if not on_drop and isinstance(item, Frame) and item.origin.live:
                    mailbox.wait_until_taken()

            receiving = produce("hand-over", lambda _: (item for item in mailbox)).subscribe(observer)
            sending = source.subscribe(put, mailbox.close, mailbox.close, scheduler=scheduler)
            return CompositeDisposable(Disposable(mailbox.abandon), sending, receiving)

        return Observable(subscribe)

    return apply
