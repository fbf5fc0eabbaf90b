import json

import pytest

from neurolab.cli import main


class Command:
    def __init__(self, capsys):
        self._capsys = capsys

    def _run(self, words):
        with pytest.raises(SystemExit) as ending:
            main([str(word) for word in words])
        return ending.value.code, self._capsys.readouterr().out

    def text(self, *words):
        code, out = self._run(words)
        assert not code
        return out

    def json(self, *words):
        return json.loads(self.text(*words, "--json"))

    def error(self, *words):
        message, out = self._run(words)
        assert not out
        assert message.startswith("neurolab: ")
        return message


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Command(capsys)
