import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.internal.conjecture import providers

from tests.support.harness import Client, Command, Server

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],  # shrinking a long history outlasts the timeout
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Hypothesis also draws constants from the modules that are imported by then, and so its examples
# would depend on which tests have run before. It has no setting for this. The set stays empty.
providers._get_local_constants = lambda: providers._local_constants


@pytest.fixture(autouse=True, scope="session")
def scratch_user_data(tmp_path_factory):
    """A command that is given no --data-dir must not write into the real user's folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("user-data")))
        yield


@pytest.fixture
def running():
    """The commands that a test has started. They end with it."""
    commands = []
    yield commands
    for command in commands:
        command.process.kill()
        command.process.wait()
        print(f"--- {' '.join(command.argv)}\n{command.output[-4000:]}")


@pytest.fixture
def spawn(running):
    def start(*args, **options):
        running.append(Command(*args, **options))
        return running[-1]

    return start


@pytest.fixture
def serve(running, tmp_path):
    def start(*args, **options):
        running.append(Server(*args, **{"data_dir": tmp_path / "data", **options}))
        return running[-1]

    return start


@pytest.fixture
async def connect():
    clients = []

    async def open_client(server, role="watcher", **auth):
        clients.append(client := Client())
        return await client.connect(server.url, role, **auth)

    yield open_client
    for client in clients:
        await client.close()
