"""The built wheel, away from the checkout."""

import os
import subprocess
import sys
import zipfile

from support import ROOT

OPEN_THE_WINDOW = """
import sys, pgrl_core
from PySide6.QtCore import QTimer
from pgrl_gui import main, window
assert pgrl_core.__file__.startswith(sys.argv[1])
shown = window.Window.showMaximized
def show_step_and_close(self):
    shown(self)
    self.commands["step"].trigger()
    self.timer.timeout.connect(lambda: self.stage.moment.tick and (print(self.windowTitle()), self.close()))
window.Window.showMaximized = show_step_and_close
sys.exit(main.main(["cliff-walking"]))
"""


def test_the_wheel_holds_its_assets_and_opens_the_window(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"pgrl", "pgrl_core", "pgrl_gui"}
    assert {path.name for path in site.glob("*.dist-info/licenses/**/*.*")} == {"OFL.txt"}
    environment = {**os.environ, "PYTHONPATH": str(site), "XDG_CONFIG_HOME": str(tmp_path), "PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, "-c", OPEN_THE_WINDOW, site], cwd=tmp_path, env=environment, capture_output=True, timeout=120
    )
    assert done.returncode == 0
    assert b"Traceback" not in done.stderr
    assert "PGRL · Cliff walking" in done.stdout.decode()
