# For the hooks that fire on every read or command: leave without starting Python unless the project's store has the
# switch file that hippo_switch names (see hippo/store/switches.py). It uses only the shell's builtins.

hippo_is_on_in() {
    [ -e "$1/.hippo/local/.$hippo_switch" ] || [ -e "$1/.hippo/next/local/.$hippo_switch" ]
}

hippo_is_on() {
    hippo_launch=$PWD
    cd -P "${CLAUDE_PROJECT_DIR:-.}" || return 1
    hippo_folder=$PWD
    cd "$hippo_launch"
    [ "$hippo_folder" -ef "$HOME" ] && [ -e "${HIPPO_HOME:-$HOME/.hippo}/home-project/local/.$hippo_switch" ] && return 0
    while [ -n "$hippo_folder" ]; do
        hippo_is_on_in "$hippo_folder" && return 0
        [ -d "$hippo_folder/.git" ] && return 1
        if [ -f "$hippo_folder/.git" ]; then
            # A worktree. The store is in the main checkout, or inside a bare repository.
            read -r hippo_label hippo_git <"$hippo_folder/.git"
            case $hippo_git in /* | ?:*) ;; *) hippo_git=$hippo_folder/$hippo_git ;; esac
            hippo_is_on_in "$hippo_git/../../.." || hippo_is_on_in "$hippo_git/../.."
            return
        fi
        hippo_folder=${hippo_folder%/*}
    done
    return 1
}

# The input is read to its end, because the host reports a broken pipe as the hook's failure.
if ! hippo_is_on; then
    command -v cat >/dev/null && exec cat >/dev/null
    while read -r hippo_line; do :; done
    exit 0
fi
