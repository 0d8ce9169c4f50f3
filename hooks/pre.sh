# /compact prints the command of each of its hooks, so hooks.json only sources this.
hippo_root=$CLAUDE_PLUGIN_ROOT
set -- hooks/pre_compact.py
command . "$hippo_root/hooks/launch.sh"
