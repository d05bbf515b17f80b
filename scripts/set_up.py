"""This script installs hiptoss's libraries into .venv, for `run` and `run.cmd`. It needs only Python.

With `--check` it changes nothing, and its exit status says whether .venv is ready.
HIPTOSS_EXTRA names an optional group of pyproject.toml to install as well.
"""

import os
import shutil
import subprocess
import sys
import time
import tomllib
from pathlib import Path

WINDOWS = sys.platform == "win32"
ROOT = Path(__file__).resolve().parent.parent
PROJECT = ROOT / "pyproject.toml"
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
EXTRA = os.environ.get("HIPTOSS_EXTRA", "")

# `run` reads these two itself, which is quicker than starting Python.
BUILT_IN = VENV / "built-in"  # has the folder that .venv was made in, and is empty until .venv is whole
INSTALLED = VENV / (f"installed-{EXTRA}" if EXTRA else "installed")  # has pyproject.toml as it was then

# The solver and the libraries are compiled in the background, so that the first fight need not wait.
WARM_UP = """
import compileall, os, sysconfig
if hasattr(os, "nice"):
    os.nice(10)
from hiptoss.analysis.kernels.loader import machine_code
machine_code()
compileall.compile_dir(sysconfig.get_path("purelib"), quiet=2)
"""


def holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def is_built_here() -> bool:
    return holds(BUILT_IN, os.fsencode(ROOT) + b"\n")


def is_ready() -> bool:
    return is_built_here() and PYTHON.exists() and holds(INSTALLED, PROJECT.read_bytes())


def succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def is_reusable() -> bool:
    """A .venv that somebody made by hand is kept. One that was moved or left half done is not."""
    works = "import pip, sys; sys.exit(sys.version_info < (3, 11))"
    return (is_built_here() or not BUILT_IN.exists()) and succeeds(PYTHON, "-c", works)


def lock(descriptor: int) -> None:
    """Runs that start together take turns. The lock lasts while the file is open, so a crash frees it."""
    if sys.platform != "win32":
        import fcntl

        return fcntl.flock(descriptor, fcntl.LOCK_EX)
    import msvcrt

    os.lseek(descriptor, 2**30, os.SEEK_SET)  # past the end, as nobody else can read a locked byte
    while True:
        try:
            return msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            time.sleep(1)


def step(title: str, command: list[str | Path], advice: str) -> None:
    """Prints a dot for each second that the command takes, and its own words only if it fails."""
    print(title, end=" ", flush=True)
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        while process.returncode is None:
            try:
                output, _ = process.communicate(timeout=1)
            except subprocess.TimeoutExpired:
                print(".", end="", flush=True)
    if process.returncode:
        sys.exit("\n".join(["", *output.decode(errors="replace").splitlines()[-10:], "", advice]))
    print(" done", flush=True)


def make_venv() -> list[str | Path]:
    """Returns the start of a command that installs into it. Python's own pip saves seconds, if it has one."""
    if VENV.exists():
        shutil.rmtree(VENV)
    VENV.mkdir()
    BUILT_IN.touch()
    has_pip = succeeds(sys.executable, "-m", "pip", "--python", sys.executable, "--version")
    step(
        "Making a place for the libraries",
        [sys.executable, "-m", "venv", VENV, *["--without-pip"] * has_pip],
        "Python could not make a virtual environment. On Debian or Ubuntu: sudo apt install python3-venv",
    )
    if has_pip:
        return [sys.executable, "-m", "pip", "--python", PYTHON, "install", "pip"]
    return [PYTHON, "-m", "pip", "install"]


def set_up() -> None:
    print(f"Setting up hiptoss in {VENV}. This needs the internet, and happens once.", flush=True)
    install = [PYTHON, "-m", "pip", "install"] if is_reusable() else make_venv()
    BUILT_IN.write_bytes(os.fsencode(ROOT) + b"\n")
    INSTALLED.unlink(missing_ok=True)
    libraries = tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"]["dependencies"]
    wanted = ["--editable", f".[{EXTRA}]"] if EXTRA else libraries
    step(
        "Fetching and installing them",
        [*install, "--quiet", "--disable-pip-version-check", "--no-compile", *wanted],
        "hiptoss could not install its libraries. Check the internet connection, then try again.",
    )
    # The path is relative, because Windows would read a folder's accents in the wrong code page.
    for packages in VENV.glob("Lib/site-packages" if WINDOWS else "lib/*/site-packages"):
        (packages / "hiptoss.pth").write_text(os.path.relpath(ROOT / "src", packages), encoding="ascii")
    for record in {VENV / "installed", INSTALLED}:
        shutil.copyfile(PROJECT, record)
    quiet = subprocess.DEVNULL
    unseen = subprocess.CREATE_NO_WINDOW | subprocess.IDLE_PRIORITY_CLASS if WINDOWS else 0
    subprocess.Popen([PYTHON, "-Pc", WARM_UP], stdin=quiet, stdout=quiet, stderr=quiet, creationflags=unseen)
    print("Ready.", flush=True)


def main() -> None:
    if sys.argv[1:] == ["--check"]:
        sys.exit(not is_ready())
    sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with Path(__file__).open("rb") as script:
            lock(script.fileno())
            if not is_ready():
                set_up()
    except OSError as error:
        sys.exit(f"{error}\nClose hiptoss if it is running, or copy it to a folder that you may write to.")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
