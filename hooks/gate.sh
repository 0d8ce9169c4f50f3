# For the hooks that fire on every tool call: leave without starting Python unless a store has something to do with
# this one. hippo_switch says what is asked, and hippo/store/switches.py keeps the files that answer.
#
#   files  a read or an edit: is any memory about a file?
#   shown  a command that has run: the same, and may it have shown a file?
#   edit   an edit that is about to be made: may a rule's check concern it?
#   guard  a command that is about to run: the same, or does the guard know one that fails?

hippo_read_input() {
    [ -n "$hippo_input" ] && return
    if command -v cat >/dev/null; then
        hippo_input=$(cat)
    else
        while IFS= read -r hippo_line || [ -n "$hippo_line" ]; do
            hippo_input=$hippo_input$hippo_line
            hippo_line=
        done
    fi
}

# $1 is a store's local/ folder.
hippo_has_work_in() {
    case $hippo_switch in
    files)
        [ -e "$1/.files" ]
        return
        ;;
    shown)
        [ -e "$1/.files" ] || return 1
        hippo_read_input
        for hippo_program in cat head tail sed nl; do
            case $hippo_input in *[\"\&\;]"$hippo_program "* | *[\&\;]" $hippo_program "*) return 0 ;; esac
        done
        return 1
        ;;
    guard) [ -e "$1/.guard" ] && return 0 ;;
    esac
    [ -f "$1/.checks" ] || return 1
    hippo_read_input
    while IFS= read -r hippo_hint; do
        case $hippo_input in $hippo_hint) return 0 ;; esac
    done <"$1/.checks"
    return 1
}

hippo_is_on_in() {
    hippo_has_work_in "$1/.hippo/local" || hippo_has_work_in "$1/.hippo/next/local"
}

hippo_is_on() {
    hippo_home=${HIPPO_HOME:-$HOME/.hippo}
    hippo_has_work_in "$hippo_home/local" || hippo_has_work_in "$hippo_home/next/local" && return 0
    hippo_launch=$PWD
    cd -P "${CLAUDE_PROJECT_DIR:-.}" || return 1
    hippo_folder=$PWD
    cd "$hippo_launch"
    [ "$hippo_folder" -ef "$HOME" ] && hippo_has_work_in "$hippo_home/home-project/local" && return 0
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

hippo_input=
hippo_line=
if ! hippo_is_on; then
    # The input is read to its end, because the host reports a broken pipe as the hook's failure.
    [ -n "$hippo_input" ] && exit 0
    command -v cat >/dev/null && exec cat >/dev/null
    while read -r hippo_line; do :; done
    exit 0
fi
if [ -n "$hippo_input" ]; then
    exec <<HIPPO_INPUT
$hippo_input
HIPPO_INPUT
fi
