@echo off
rem "run ARGS" is "hiptoss ARGS". The first run installs its libraries into .venv, beside this script.
rem No folder's name goes through a file or a pipe here, where the console's code page would mangle it.
setlocal
set "HIPTOSS_COMMAND=%~0"
set "PYTHONDONTWRITEBYTECODE="
set "python=%~dp0.venv\Scripts\python.exe"
set "set_up=%~dp0scripts\set_up.py"

if not exist "%set_up%" goto not_unpacked
if not exist "%python%" goto set_up
"%python%" "%set_up%" --check 2>nul
if %errorlevel% equ 0 goto ready

rem Only a Python that is recent enough ends with status 42. Windows has a stand-in of the same name.
:set_up
set "found="
for %%p in (py python python3) do if not defined found call :try %%p
if defined found goto install
echo hiptoss needs Python 3.11 or later, and none was found. 1>&2
echo Install it from https://www.python.org/downloads/ and try again. 1>&2
goto failed

:not_unpacked
echo The rest of hiptoss is not beside this file. If it came as a ZIP file, extract all of it first. 1>&2
goto failed

:install
pushd "%~dp0"
call %found% scripts\set_up.py <nul 1>&2
set "status=%errorlevel%"
popd
if %status% neq 0 goto failed

:ready
if not "%~1"=="" goto with_arguments
"%python%" -c "import sys; sys.exit(not (sys.stdin.isatty() and sys.stdout.isatty()))"
if %errorlevel% neq 0 goto unattended
"%python%" -P -m hiptoss play duel --auto Rook
exit /b %errorlevel%

:unattended
type nul | "%python%" -P -m hiptoss play duel --auto all
exit /b %errorlevel%

:with_arguments
"%python%" -P -m hiptoss %*
exit /b %errorlevel%

rem A double click gives no arguments, and its window would close before the message could be read.
:failed
if "%~1"=="" pause 1>&2
exit /b 1

rem A shell of its own runs it, as python may itself be a batch file.
:try
cmd /d /c %1 -c "import sys; sys.exit(42 * (sys.version_info >= (3, 11)))" <nul >nul 2>&1
if %errorlevel% equ 42 set "found=%1"
exit /b 0
