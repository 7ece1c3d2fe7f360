#!/bin/sh
# Usage: run.sh PROFILE KILOBYTES BROWSER [FLAG...]
# Runs the browser with our pipes as its descriptors 3 and 4, and clears up after it. The browser
# ends when the pipes close, so this works even when the host is killed.
profile=$1
# shellcheck disable=SC3045 # A shell that lacks -d goes on without the limit.
ulimit -d "$2" 2>/dev/null
# shellcheck disable=SC3045
ulimit -c 0 2>/dev/null
shift 2

# A service manager signals every process at once, and this one must outlive the browser.
trap : HUP INT TERM
"$@" 3<&0 4>&1 </dev/null >/dev/null

# This shell leads a process group, which holds whatever the browser left running.
trap '' TERM
kill -s TERM 0
# The host's PATH need not have these.
command -p rm -rf -- "$profile" 2>/dev/null || { command -p sleep 1 && command -p rm -rf -- "$profile"; }
kill -s KILL 0
