"""No test touches the user's cache, or waits for the bot to learn a pack unless it asks to."""

import gc

import pytest

# As the commands do. At Python's usual pace, looking for garbage is half of some tests' time.
gc.set_threshold(50_000, 50, 100)


@pytest.fixture(autouse=True, scope="session")
def _bot_surroundings(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WONDERSMITH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        patch.setenv("WONDERSMITH_LESSONS", "off")
        yield
