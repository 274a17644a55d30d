import pytest

from wallcade_node.config.node_file import read_config
from wallcade_node.outputs.terminal import Terminal
from wallcade_shared.mistakes import Mistake

DDP = '[[output]]\ntype = "ddp"\nhost = "127.0.0.1"\n'
STRIP = '[[output]]\ntype = "ws281x"\n'


@pytest.fixture
def read(tmp_path):
    def read(text, server=None):
        (tmp_path / "node.toml").write_text(text, encoding="utf-8")
        return read_config(tmp_path / "node.toml", server)

    return read


def test_with_no_config_the_node_draws_the_local_wall_in_the_terminal():
    config = read_config(None)
    assert config.server == "http://127.0.0.1:8080"
    assert [(each.kind, each.settings.gamma) for each in config.outputs] == [(Terminal, 1)]


@pytest.mark.parametrize("typed", ["pi:81", " http://pi:81/ ", "HTTP://pi:81/play?x=1"])
def test_the_flag_beats_the_file_however_the_address_is_typed(read, typed):
    assert read('server = "http://other"', typed).server == "http://pi:81"


@pytest.mark.parametrize("ending", ["", "/", "/play", "/ar/", "/operator#code=1", "/setup#leds"])
def test_a_proxys_path_is_kept_without_the_page(read, ending):
    assert read("", f"https://sign/my/arcade{ending}").server == "https://sign/my/arcade"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('server = "ftp://pi"', "server: `ftp://pi` is not an address"),
        ('server = "pi:port"', "server: `pi:port` is not an address"),
        ('server = ""', "is not an address"),
        ("volume = 11", "volume"),
        ('[[output]]\nhost = "x"', "output[0]: add the missing key `type`"),
        ('[[output]]\ntype = "dpp"', "Did you mean `ddp`?"),
        ("[[output]]\ntype = [1]", "output[0].type"),
        ('[output]\ntype = "ddp"', "[[output]]"),
        ('[[output]]\ntype = "ddp"', "`host`"),
        (DDP.replace("127.0.0.1", "http://wled"), "`host` must be a name or an address alone"),
        (DDP.replace("127.0.0.1", "127.0.0.1:4048"), "`host` must be a name or an address alone"),
        (DDP.replace("127.0.0.1", "127.0.0.300"), "`host` must be a name or an address alone"),
        (DDP + DDP + "brightnes = 1", "output[1]: unknown key `brightnes`. Did you mean"),
        (DDP + "brightness = 255", "output[0].brightness"),
        (DDP + "gamma = nan", "output[0].gamma"),
        (DDP + 'wiring = "serpent"', "Did you mean `serpentine`?"),
        (DDP + "width = 8", "give both `width` and `height`"),
        (DDP + 'server = "http://pi"', "above the first [[output]]"),
        (STRIP + "dma = 5", "Use dma = 10"),
        (STRIP + "pin = 4", "output[0].pin"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_mend(read, text, words):
    with pytest.raises(Mistake, match=r"node\.toml") as caught:
        read(text)
    assert words in str(caught.value)
