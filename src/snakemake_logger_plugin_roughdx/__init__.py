"""Snakemake's logger `roughdx`: progress and the time left, in place of a listing of every job.

Snakemake finds it by this package's name, and still writes its whole log to a file.
"""

import logging
import shutil
import sys
from collections import Counter, defaultdict
from statistics import fmean

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

# With no terminal, a line is written at most this often.
QUIET_SECONDS = 10
_CLEAR = "\r\x1b[K"
# What Snakemake adds to a failure whose reason the job has already given.
_ECHOES = ("CalledProcessError", "Shutting down", "Exiting because", "At least one job did not")
_WANTED = ("Complete log",)


class Progress:
    """Estimates the time left, taking each job to last as long as its rule's finished jobs did."""

    def __init__(self, planned: dict[str, int], now: float):
        self.left = Counter({rule: count for rule, count in planned.items() if rule != "total"})
        self.total, self.start = self.left.total(), now
        self.running: dict[int, tuple[str, str, float]] = {}
        self.durations: dict[str, list[float]] = defaultdict(list)

    def finish(self, job: int, now: float) -> None:
        if job in self.running:
            rule, _, start = self.running.pop(job)
            self.durations[rule].append(now - start)
            self.left[rule] -= 1

    def line(self, now: float) -> str:
        times = [seconds for durations in self.durations.values() for seconds in durations]
        text = f"{len(times)} of {self.total} jobs done"
        if len(times) >= max(self.total / 10, 1) and now > self.start:
            usual = fmean(times)
            work = sum(
                count * fmean(self.durations.get(rule, [usual]))
                for rule, count in self.left.items()
            )
            under_way = sum(now - start for *_, start in self.running.values())
            pace = max((sum(times) + under_way) / (now - self.start), 1)
            left = max(work - under_way, 1) / pace
            text += (
                f", about {left / 60:.0f} min left"
                if left > 90
                else f", about {5 * (left // 5 + 1):.0f} s left"
            )
        return text + "".join(f": {name}" for _, name, _ in list(self.running.values())[:1])


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        settings = self.common_settings
        self.stream = sys.stdout if settings.stdout else sys.stderr
        # A dry run is asked for its listing.
        self.lists_all = (
            settings.dryrun or settings.verbose or settings.printshellcmds or settings.debug_dag
        )
        self.progress: Progress | None = None
        self.last_printed, self.failed = 0.0, set[int]()

    def emit(self, record: logging.LogRecord) -> None:
        event, about = getattr(record, "event", None), vars(record)
        if self.lists_all:
            self._say(self.format(record))
        elif event == LogEvent.RUN_INFO and "stats" in about:
            self.progress, self.last_printed = (
                Progress(about["stats"], record.created),
                record.created,
            )
        elif event == LogEvent.JOB_ERROR:
            if about["jobid"] not in self.failed:
                self._say(about["rule_msg"])  # An executor's reason, such as a refused submission.
                self._say(f"{about['rule_name']} failed. Its log: {', '.join(about['log'])}")
            self.failed.add(about["jobid"])
        elif event in (LogEvent.JOB_INFO, LogEvent.JOB_FINISHED) and self.progress:
            self._advance(self.progress, record)
        elif self._matters(record):
            self._say(self.format(record))

    def _matters(self, record: logging.LogRecord) -> bool:
        text = record.getMessage()
        if record.levelno < logging.WARNING:
            return bool(self.failed) and text.startswith(_WANTED)
        return not (self.progress and any(echo in text for echo in _ECHOES))

    def _advance(self, progress: Progress, record: logging.LogRecord) -> None:
        about, now = vars(record), record.created
        if about["event"] == LogEvent.JOB_FINISHED:
            progress.finish(about["job_id"], now)
        else:
            parts = (
                about["wildcards"].get("study"),
                about["rule_name"],
                about["wildcards"].get("model"),
            )
            progress.running[about["jobid"]] = (
                about["rule_name"],
                " ".join(filter(None, parts)),
                now,
            )
        # The last job prints the verdicts, and must find the line empty.
        is_over = progress.left.total() <= 1 or self.failed
        if self.stream.isatty():
            line = "" if is_over else progress.line(now)[: shutil.get_terminal_size().columns - 1]
            print(f"{_CLEAR}{line}\r", end="", file=self.stream, flush=True)
        elif now - self.last_printed >= QUIET_SECONDS and not is_over:
            self.last_printed = now
            self._say(progress.line(now))

    def _say(self, text: str | None) -> None:
        if text and text != "None":
            print(_CLEAR + text if self.stream.isatty() else text, file=self.stream, flush=True)
