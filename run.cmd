@echo off
rem "run ARGS" is "hiptoss ARGS". The first run installs hiptoss into .venv, beside this script.
setlocal
set "root=%~dp0"
set "venv=%~dp0.venv"

call :ready || call :set_up <nul 1>&2 || exit /b 1

if not "%~1"=="" goto with_arguments
"%venv%\Scripts\python.exe" -c "import sys; sys.exit(not (sys.stdin.isatty() and sys.stdout.isatty()))" || goto unattended
"%venv%\Scripts\hiptoss.exe" play duel --auto Rook
exit /b

:unattended
type nul | "%venv%\Scripts\hiptoss.exe" play duel --auto all
exit /b

:with_arguments
"%venv%\Scripts\hiptoss.exe" %*
exit /b

rem Set-up ends by noting pyproject.toml as it was, and the folder that it was done in.
:ready
fc /b "%root%pyproject.toml" "%venv%\installed" >nul 2>&1 || exit /b 1
set "built_in="
if exist "%venv%\built-in" set /p built_in=<"%venv%\built-in"
if /i "%built_in%"=="%root%" exit /b 0
exit /b 1

:set_up
set "python="
for %%p in ("py -3" python python3) do if not defined python (
    %%~p -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>&1 && set "python=%%~p"
)
if not defined python (
    echo hiptoss needs Python 3.11 or later, and none was found.
    echo Install it from https://www.python.org/downloads/ and try again.
    exit /b 1
)
if not exist "%TEMP%\" set "TEMP=%root%."

rem Runs that start together take turns: only one at a time can have the lock file open.
:take_turn
set "outcome="
2>nul (9>"%TEMP%\hiptoss-set-up.lock" call :install)
if defined outcome exit /b %outcome%
%python% -c "import time; time.sleep(1)"
goto take_turn

:install
set "outcome=0"
call :ready && exit /b
set "outcome=1"
echo Setting up hiptoss. This takes a minute, once.
%python% -m venv --clear "%venv%" 2>&1 || (
    echo Python could not make a virtual environment. Copy hiptoss to a folder that you may write to.
    exit /b
)
"%venv%\Scripts\python.exe" -m pip install --quiet --disable-pip-version-check --editable "%root%." 2>&1 || (
    echo hiptoss could not install its libraries. Check the internet connection, then try again.
    exit /b
)
copy /y /b "%root%pyproject.toml" "%venv%\installed" >nul
<nul >"%venv%\built-in" set /p "=%root%"
set "outcome=0"
exit /b
