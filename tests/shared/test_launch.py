import gc

import pytest

from wallcade_shared.launch import importing


def test_the_collector_rests_only_while_importing_even_if_that_fails():
    with importing():
        assert not gc.isenabled()
    assert gc.isenabled()
    with pytest.raises(ImportError), importing():
        raise ImportError
    assert gc.isenabled()
