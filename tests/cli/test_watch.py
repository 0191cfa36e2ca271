import os
import signal
import subprocess
import sys
import threading


def test_a_change_to_a_preamble_is_checked_again(tmp_path):
    (tmp_path / "macros.tex").write_text(r"\newcommand{\twice}{2}")
    (tmp_path / "main.tex").write_text(
        r"\input{macros} \begin{document} \[ x + x = \twice x \] \end{document}"
    )
    command = [sys.executable, "-m", "derivations", "check", "--watch", "--no-cache", "main.tex"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ, **pipes) as watcher:
        (backstop := threading.Timer(120, watcher.kill)).start()

        def report():
            lines = []
            while (line := watcher.stdout.readline()) and not line.startswith("Watching"):
                lines.append(line)
            return "".join(lines)

        first = report()
        (tmp_path / "macros.tex").write_text(r"\newcommand{\twice}{3}")
        second = report()
        watcher.send_signal(signal.SIGINT)
        status = watcher.wait()
        backstop.cancel()
    assert "0 refuted" in first and "1 refuted" in second and status == 130
