import itertools
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from file_samples import FatalFile, outline, read_all, write

from stook.readers.formats import Format
from stook.readers.parsing import Job
from stook.readers.source import MemoryFile
from stook.readers.workers import parse_in_order


def page_job(number):
    content = f"<p>page {number}".encode()
    return Job(MemoryFile(str(number), len(content), content), Format.HTML)


@pytest.fixture
def site(tmp_path):
    return write(tmp_path / "site", {f"{number:03}.html": f"<p>page {number}" for number in range(300)})


def test_any_thread_count_gives_the_same_rows_in_a_threaded_host(site):
    with ThreadPoolExecutor() as host:
        results = list(host.map(lambda threads: outline(read_all(site, threads=threads)[0]), [1, 3]))
    assert results == [[(f"{number:03}.html", f"page {number}") for number in range(300)]] * 2


def test_a_crash_costs_one_file():
    fatal = Job(FatalFile("fatal", 0, b""), Format.HTML)
    assert outline(parse_in_order([page_job(1), fatal, page_job(2), fatal], threads=2)) == [
        ("1", "page 1"),
        ("fatal", "crashed or stalled its parser"),
        ("2", "page 2"),
        ("fatal", "crashed or stalled its parser"),
    ]


def test_reading_runs_only_a_little_ahead():
    numbers = itertools.count()
    results = parse_in_order(map(page_job, numbers), threads=2)
    assert next(results).id == "0"
    results.close()
    assert next(numbers) < 1000


@pytest.mark.skipif(sys.platform == "win32", reason="uses process groups")
def test_an_unguarded_script_runs_once_and_stops_quietly_on_ctrl_c(site, tmp_path):
    (tmp_path / "script.py").write_text(f"""
import signal, time
from stook.readers import Findings, ReadOptions, read
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    for document in read({str(site)!r}, ReadOptions(threads=2), Findings()):
        print(document.id, flush=True)
        time.sleep(60)
except KeyboardInterrupt:
    print("stopped")
""")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, tmp_path / "script.py"], start_new_session=True, **pipes) as script:
        assert script.stdout.readline() == "000.html\n"
        os.killpg(script.pid, signal.SIGINT)
        assert script.communicate() == ("stopped\n", "")
