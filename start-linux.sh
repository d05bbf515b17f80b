#!/bin/sh
# A double click on this file, or "Run as a Program", opens the table in the browser.
CDPATH='' cd -- "$(dirname -- "$0")" || exit
start=$PWD/start-mac.command # once there is a terminal, the two systems do the same

# A file manager gives no terminal, in which to see the set-up and to stop the table.
if [ ! -t 1 ] && [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
    for terminal in 'x-terminal-emulator -e' 'gnome-terminal --' 'ptyxis --' 'konsole -e' 'xfce4-terminal -x' 'xterm -e'; do
        # shellcheck disable=SC2086
        command -v "${terminal% *}" >/dev/null && exec $terminal sh "$start" "$@"
    done
fi
exec sh "$start" "$@"
