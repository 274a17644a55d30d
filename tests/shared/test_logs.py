import logging
import os

from wallcade_shared.logs import MAX_BURST, LogWriter


def flood(descriptor):
    writer = LogWriter(descriptor)
    for n in range(20 * MAX_BURST):
        writer.handle(logging.makeLogRecord({"msg": f"{n} {'x' * 1000}"}))
    return writer


def test_a_pipe_that_nobody_reads_does_not_hold_up_whoever_logs():
    ours, theirs = os.pipe()
    writer = flood(theirs)
    assert os.read(ours, 3) == b"0 x"
    os.close(ours)
    writer.close()


def test_a_flood_of_lines_is_cut_short(tmp_path, monkeypatch):
    monkeypatch.setattr("wallcade_shared.logs.FLUSH_AT_EXIT_S", 10)  # the thread may be starved
    with (tmp_path / "log").open("wb") as file:
        flood(file.fileno()).close()
    assert 0 < len((tmp_path / "log").read_text().splitlines()) < 2 * MAX_BURST
