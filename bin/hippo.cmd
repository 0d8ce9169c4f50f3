@echo off
rem hippo's command line on Windows, with no sh. hooks/launch.sh does the same elsewhere.
setlocal
set "hippo_found=%HIPPO_PYTHON%"
set "hippo_runtime=%USERPROFILE%\.hippo\runtime"
if defined HIPPO_HOME set "hippo_runtime=%HIPPO_HOME%\runtime"
if defined hippo_found goto run
if exist "%hippo_runtime%\python" set /p hippo_found=<"%hippo_runtime%\python"
if defined hippo_found if exist "%hippo_found%" goto run
set "hippo_found="
rem On PATH alone, never in the current folder, and proved by running it: python.exe is often a Store stub that fails.
for %%N in (python.exe python3.exe py.exe) do if not defined hippo_found call :prove "%%~$PATH:N"
if defined hippo_found goto run
echo hippo needs Python 3.9 or newer, with SQLite FTS5, and found none. Install it, or set HIPPO_PYTHON to its path. 1>&2
exit /b 1

:prove
if "%~1"=="" exit /b
"%~1" -I "%~dp0..\hooks\record_python.py" "%hippo_runtime%" <nul >nul 2>nul
if not errorlevel 1 set "hippo_found=%~1"
exit /b

:run
"%hippo_found%" -I -S "%~dp0..\hippo\__main__.py" %*
exit /b %errorlevel%
