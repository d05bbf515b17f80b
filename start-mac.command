#!/bin/sh
# A double click on this file opens the table in the browser.
CDPATH='' cd -- "$(dirname -- "$0")" || exit
sh ./run serve --launcher "$@"
status=$?
if [ "$status" -ne 0 ] && [ "$status" -ne 130 ]; then # 130 is Ctrl-C
    printf '\nPress Enter to close this window. '
    read -r _
fi
exit "$status"
