@echo off
rem A double click on this file opens the table in the browser.
title hiptoss
pushd "%~dp0"
if not exist run.cmd goto not_unpacked
call .\run serve --launcher %*
if %errorlevel% equ 0 exit /b 0
goto failed

:not_unpacked
echo The rest of hiptoss is not beside this file. If it came as a ZIP file, extract all of it first.

:failed
pause
exit /b 1
