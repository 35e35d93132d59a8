"""A closed pipe and Ctrl-C end every command quietly."""

import os
import signal
import subprocess

import pytest

from tests.worlds import COMMAND, write_records

NOTE = {"text": "A flood in Dresden killed four people on Monday, police said.", "lang": "en"}


@pytest.mark.parametrize(
    "call", ["read", "geoparse", "events", "places", "sample", "report terms", "query totals"]
)
def test_a_closed_pipe(call, tmp_path):
    notes = write_records(tmp_path / "notes.jsonl", NOTE)
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run(
        [COMMAND, *call.split(), notes], stdout=writing, stderr=subprocess.PIPE, text=True
    )
    os.close(writing)
    assert result.returncode == 141
    assert "Error" not in result.stderr


@pytest.mark.parametrize("call", ["read", "events", "sample", "query totals"])
def test_ctrl_c(call, tmp_path):
    os.mkfifo(pipe := tmp_path / "notes.jsonl")
    with (
        subprocess.Popen([COMMAND, *call.split(), pipe], stderr=subprocess.PIPE, text=True) as process,
        pipe.open("w"),
    ):
        process.send_signal(signal.SIGINT)  # it is now waiting for its input
        assert (process.communicate()[1], process.returncode) == ("", 130)
