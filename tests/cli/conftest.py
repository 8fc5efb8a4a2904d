import pytest
from click.testing import CliRunner

from consensa.cli._commands import consensa


@pytest.fixture
def cli(scratch):
    """Run a command line; it must end with the given status."""

    def run(line, status=0, stdin=None):
        done = CliRunner().invoke(consensa, line.split(), input=stdin, catch_exceptions=False)
        assert done.exit_code == status, done.stderr
        return done

    return run
