#!/bin/sh
# Stands in for tesseract. What it does depends on the width of the image that it is given.
PATH=/usr/bin:/bin
if [ "$1" = --list-langs ]; then
    printf 'List of available languages (2):\neng\nosd\n'
    exit
fi
read -r _
read -r width _
cat >/dev/null
case $((width / 100)) in
3) exec sleep 3600 ;;
6) exit 1 ;;
esac
# Later passes, over what the first has left, find nothing.
case "$*" in *"--psm 6 "* | *"--psm 11") exit ;; esac
echo "<span title='bbox 20 40 120 70; x_size 30'>
<span title='bbox 20 40 120 70; x_wconf 96'>Leith</span></span>"
