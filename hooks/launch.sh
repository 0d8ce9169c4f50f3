# Finds a Python 3.9 or newer, once, and from then on execs it. Sourced, so that a hook starts one shell and not two.
# The caller sets hippo_root, and the positional parameters to a script under it and that script's arguments.

hippo_python=$HIPPO_PYTHON
hippo_runtime=${HIPPO_HOME:-$HOME/.hippo}/runtime
if [ -z "$hippo_python" ]; then
    [ -r "$hippo_runtime/python" ] && IFS= read -r hippo_python <"$hippo_runtime/python"
    if [ ! -x "$hippo_python" ]; then
        hippo_python=
        # Proved by running it: on Windows, python3 is often a Store stub that fails. The real path skips pyenv's shim.
        hippo_probe='import os, sqlite3, sys
assert sys.version_info >= (3, 9)
sqlite3.connect(":memory:").execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
sys.stdout.buffer.write(os.fsencode(os.path.realpath(sys.executable).replace(os.sep, "/")))'
        for hippo_candidate in python3 python "py -3" python3.14 python3.13 python3.12 python3.11 python3.10 python3.9; do
            # Not one in the project's folder. On a Mac without the developer tools, this one opens an installer.
            case $(command -v "${hippo_candidate% -3}") in
            /usr/bin/python3) ! command -v xcode-select >/dev/null || xcode-select -p >/dev/null 2>&1 || continue ;;
            /* | ?:*) ;;
            *) continue ;;
            esac
            hippo_python=$($hippo_candidate -I -c "$hippo_probe" 2>/dev/null </dev/null) && [ -x "$hippo_python" ] && break
            hippo_python=
        done
        [ -n "$hippo_python" ] && (
            umask 077
            mkdir -p "$hippo_runtime" &&
                printf '%s\n' "$hippo_python" >"$hippo_runtime/python.$$" &&
                mv -f "$hippo_runtime/python.$$" "$hippo_runtime/python"
        ) 2>/dev/null
    fi
fi

hippo_script=$hippo_root/$1
shift
# Python exits 2 for a missing script, and 2 would block the user's prompt.
if [ -f "$hippo_script" ] && command -v "$hippo_python" >/dev/null 2>&1; then
    [ -w "$hippo_root/hippo" ] && exec "$hippo_python" -I -S "$hippo_script" "$@"
    # With nowhere to keep its bytecode, every start would compile hippo again.
    exec "$hippo_python" -I -S -X "pycache_prefix=$hippo_runtime/bytecode" "$hippo_script" "$@"
fi

hippo_remedy="hippo needs Python 3.9 or newer, with SQLite FTS5, and found none. Install it, or set HIPPO_PYTHON to its path."
[ -n "$HIPPO_PYTHON" ] && hippo_remedy="hippo cannot run the Python that HIPPO_PYTHON names. Correct it or unset it."
[ -f "$hippo_script" ] || hippo_remedy="Some of hippo's files are missing. Install it again."
case $hippo_script in
*/hooks/session_start.py)
    # Once a session: a compaction starts no new one.
    while IFS= read -r hippo_line || [ -n "$hippo_line" ]; do
        case $hippo_line in *'"compact"'*) exit 0 ;; esac
        hippo_line=
    done
    printf '{"systemMessage": "%s"}\n' "$hippo_remedy"
    ;;
*/__main__.py)
    echo "$hippo_remedy" >&2
    exit 1
    ;;
esac
exit 0
