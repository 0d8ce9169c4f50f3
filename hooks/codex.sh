# Every hook of Codex CLI. Codex runs a hook in the user's own shell, which need not be a POSIX one.
# The argument, if any, is the switch that gate.sh looks for.
hippo_root=$PLUGIN_ROOT
hippo_switch=$1
unset CLAUDE_PROJECT_DIR
[ -n "$hippo_switch" ] && . "$hippo_root/hooks/gate.sh"
set -- hooks/codex.py
. "$hippo_root/hooks/launch.sh"
