import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from cbmp.blas import one_blas_thread


def counts():
    return {library["num_threads"] for library in threadpool_info() if np.__name__ in library["filepath"]}


def test_the_callers_limit_comes_back_when_uses_overlap():
    first, second = one_blas_thread(), one_blas_thread()
    with threadpool_limits(2, "blas"):
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert counts() == {1}
        second.__exit__(None, None, None)
        assert counts() == {2}
