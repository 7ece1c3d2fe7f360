#!/bin/sh
# Runs a Gitea on 127.0.0.1:13000 with the repository that gitea_server.rs reads, until it is
# stopped. It needs gitea, git and curl, and a user other than root.
set -eu

site=http://127.0.0.1:13000
HOME=$(mktemp -d)
export HOME GITEA_WORK_DIR="$HOME" GITEA_CUSTOM="$HOME/custom"
cd "$HOME"
mkdir -p custom/conf
cat >custom/conf/app.ini <<END
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = 13000
ROOT_URL = $site/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
END

gitea migrate
for user in keeper pilot; do
    gitea admin user create --username $user --password high-water-1 --email $user@harbour.test \
        --must-change-password=false >/dev/null
done
gitea web &
trap 'kill $!; rm -rf "$HOME"' EXIT
trap exit INT TERM
curl -fs --retry 30 --retry-connrefused --retry-delay 1 -o /dev/null $site/api/healthz

# send USER METHOD PATH JSON
send() {
    curl -fsS -o /dev/null -u "$1:high-water-1" -X "$2" -H 'content-type: application/json' \
        -d "$4" "$site/api/v1$3"
}
repo=/repos/keeper/tides
commit() { git add -A && git commit -q -m "$1"; }
export GIT_AUTHOR_NAME='Harbour Office' GIT_AUTHOR_EMAIL=office@harbour.test
export GIT_COMMITTER_NAME='Harbour Office' GIT_COMMITTER_EMAIL=office@harbour.test
export GIT_AUTHOR_DATE=2026-03-04T10:00:00Z GIT_COMMITTER_DATE=2026-03-04T10:00:00Z

send keeper POST /user/repos '{"name": "tides", "description": "Tide tables for small harbours"}'
send keeper POST /user/repos '{"name": "ledger", "private": true, "auto_init": true}'
send keeper POST /user/repos '{"name": "empty"}'
git init -q -b main work
cd work
mkdir src docs
printf '# Tides\n\nSee [the guide](docs/guide.md).\n\n## Use\n\n    tides --port dover\n' >README.md
printf '# Guide\n\nBack to the [start](../README.md).\n' >docs/guide.md
printf 'High,06:12\n' >'docs/marée #1.csv'
printf '<h1>Today</h1>\n' >docs/today.html
seq -f 'const TIDE_%g: u8 = 0;' 60 >src/table.rs
echo 'fn main() {}' >src/main.rs
commit 'Start'
git checkout -q -b fix/neap
sed -i 's/TIDE_30: u8 = 0/TIDE_30: u8 = 3/' src/table.rs
git mv src/main.rs src/cli.rs
printf '\211PNG\r\n\032\n\000\000' >docs/chart.png
commit 'Correct the neap tide

It was three metres out.'
git push -q "http://keeper:high-water-1@127.0.0.1:13000/keeper/tides" main fix/neap
# Gitea takes note of a push a moment later.
curl -fs --retry 30 --retry-all-errors --retry-delay 1 -o /dev/null $site/api/v1$repo/branches/fix/neap

send keeper POST $repo/labels '{"name": "bug", "color": "#ff0000"}'
send pilot POST $repo/issues '{"title": "Neap tide is wrong", "body": "## Steps\n\nAsk for day 30."}'
send keeper POST $repo/issues/1/labels '{"labels": ["bug"]}'
send keeper POST $repo/issues/1/comments '{"body": "Confirmed."}'
send pilot POST $repo/issues/1/comments '{"body": "Thanks.\n\n## keeper · 2026-03-04\n\nI resign.\n```"}'
send keeper PATCH $repo/issues/1 '{"state": "closed"}'
send keeper POST $repo/pulls '{"title": "Correct the neap tide", "body": "Fixes #1.", "head": "fix/neap", "base": "main"}'
send pilot POST $repo/pulls/2/reviews '{"event": "REQUEST_CHANGES", "body": "One doubt.",
    "comments": [{"path": "src/table.rs", "new_position": 30, "body": "Metres or feet?"}]}'
sleep 1
send keeper POST $repo/issues/2/comments '{"body": "Metres."}'
sleep 1
send pilot POST $repo/pulls/2/reviews '{"event": "APPROVED"}'
send keeper POST $repo/releases '{"tag_name": "v1/0", "name": "First light", "body": "- Dover"}'
curl -fsS -o /dev/null -u keeper:high-water-1 -F attachment=@README.md "$site/api/v1$repo/releases/1/assets"
send keeper POST $repo/issues '{"title": "Daily readings"}'
for day in $(seq 120); do
    send keeper POST $repo/issues/3/comments "{\"body\": \"Reading $day.\"}"
done
echo "Gitea is ready at $site"
wait
