"""The speed survey runs, and leaves out no public function."""

import warnings

from sklearn.datasets import make_blobs

import consensa as cs
from bench import peers, survey
from consensa.cli._commands import consensa as command_line
from tests.helpers import needs_kahypar, needs_metis, planted


@needs_kahypar
@needs_metis
def test_the_survey_covers_every_public_function(tmp_path, monkeypatch):
    monkeypatch.setattr(peers, "load", lambda name: None)
    jobs = [
        *survey.on_shape(planted(60, 5, 3)[0], 3, tmp_path),
        *survey.calls.of_features(*make_blobs(60, random_state=0), 3, tmp_path),
    ]
    with warnings.catch_warnings(action="ignore", category=cs.ConsensusWarning):
        for job in jobs:
            job.call()
    public = {f"consensa {name}" for name in command_line.commands}
    for module in (cs, cs.metrics, cs.compat, cs.plot):
        members = {name: getattr(module, name) for name in dir(module) if name.islower()}
        public |= {
            name
            for name, value in members.items()
            if callable(value) and name[0] != "_" and "Examples" in (value.__doc__ or "")
            if value.__module__.startswith("consensa")
        }
    assert public - {job.name.partition(",")[0] for job in jobs} == {"runtime_info"}
