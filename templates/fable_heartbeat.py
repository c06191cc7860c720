"""Heartbeats for fable's watchdog. Copy this file beside your script; it needs only the standard library.

    from fable_heartbeat import heartbeat
    heartbeat("compile", "running", {"files": 42})
    heartbeat("compile", "done")

From a shell: python -m fable_heartbeat STEP [STATUS] [JSON]
"""

import hashlib
import json
import os
import re
import stat
import subprocess
import sys
import tempfile
import time

_first_beats = {}


def heartbeat(step, status="running", data=None, killable=False, card=None):
    """Report that a job is alive, or with "done" or "failed" that it has ended.

    The card is FABLE_CARD_ID unless one is given. Threads that work side by side each need their own.
    With killable=True this process agrees to be ended if it stalls while FABLE_WATCHDOG_KILL is on.
    That needs `fable` on PATH. Returns False if the beat could not be written: it never stops the job.
    """
    step, status, env = str(step), str(status), os.environ
    card = env.get("FABLE_CARD_ID") if card is None else str(card)
    try:
        # NaN and Infinity, which a training loss can reach, are not JSON.
        data = json.loads(json.dumps(data, default=str), parse_constant=str)
    except (TypeError, ValueError):
        data = repr(data)
    try:
        if killable:
            options = ["--kill-pid", str(os.getpid())] + (["--card=" + card] if card else [])
            command = ["fable", "heartbeat", *options, "--", step, status, json.dumps(data)]
            if subprocess.call(command, stdin=subprocess.DEVNULL) == 0:
                return True
    except (OSError, ValueError) as error:
        print("fable_heartbeat: not registered for killing: %s" % error, file=sys.stderr)
    try:
        record = {"v": 1, "at": int(time.time() * 1000), "step": step, "status": status, "data": data}
        name = "step-" + _file_name(step)
        if card:
            pid = os.getpid()
            record.update(card=card, sender={"pid": pid, "since": _first_beats.setdefault(pid, record["at"])})
            name = "card-%s.%d" % (_file_name(card), pid)
        folder = _folder(env.get("CLAUDE_CODE_SESSION_ID") or env.get("FABLE_SESSION_ID") or "standalone")
        handle, temporary = tempfile.mkstemp(dir=folder, suffix=".tmp")
        try:
            with os.fdopen(handle, "w") as file:
                json.dump(record, file)
            os.replace(temporary, os.path.join(folder, name + ".json"))
        except OSError:
            os.unlink(temporary)
            raise
        return True
    except OSError:
        return False


def _file_name(name):
    if re.fullmatch(r"(?!(con|prn|aux|nul|com\d|lpt\d)\Z)\w[\w-]{0,79}", name, re.ASCII | re.IGNORECASE):
        return name
    digest = hashlib.sha256(name.encode("utf-8", "replace")).hexdigest()[:16]
    return re.sub(r"[^\w-]+", "_", name, flags=re.ASCII)[:40] + "~" + digest


def _is_own(path):
    found = os.lstat(path)
    return stat.S_ISDIR(found.st_mode) and (os.name == "nt" or found.st_uid == os.getuid())


def _folder(session):
    names = ("TEMP", "TMP", "TMPDIR") if os.name == "nt" else ("TMPDIR", "TMP", "TEMP")
    path = next(filter(None, map(os.environ.get, names)), "C:\\Windows\\Temp" if os.name == "nt" else "/tmp")
    root = "fable-mode-sessions"
    if os.path.lexists(os.path.join(path, root)) and not _is_own(os.path.join(path, root)):
        root += "-%d" % (0 if os.name == "nt" else os.getuid())
    for part in (root, _file_name(session), "watchdog"):
        path = os.path.join(path, part)
        os.makedirs(path, 0o700, exist_ok=True)
        if not _is_own(path):
            raise PermissionError(path)
        os.chmod(path, 0o700)
    return path


if __name__ == "__main__":
    words = sys.argv[1:]
    try:
        if not 1 <= len(words) <= 3:
            raise ValueError("usage: python -m fable_heartbeat STEP [STATUS] [JSON]")
        details = json.loads(words[2]) if len(words) == 3 else None
    except ValueError as problem:
        print("fable_heartbeat: %s%s" % ("bad JSON: " if len(words) == 3 else "", problem), file=sys.stderr)
        sys.exit(2)
    sys.exit(0 if heartbeat(*words[:2], data=details) else "fable_heartbeat: could not write to the temp folder")
