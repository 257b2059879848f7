#!/bin/sh
# Installs ML Playground for this user: a menu entry, its file types and the `playground` command.
# With --remove, takes them away again. Your settings and your work stay.
set -eu
here=$(cd "$(dirname "$0")" && pwd -P)
app="$HOME/.local/opt/ml-playground"
link="$HOME/.local/bin/playground"
data="${XDG_DATA_HOME:-$HOME/.local/share}"
entry="$data/applications/ml-playground.desktop"
types="$data/mime/packages/ml-playground.xml"
icon="$data/icons/hicolor/scalable/apps/ml-playground.svg"

case "$*" in
  --remove)
    [ "$(readlink "$link")" != "$app/playground" ] || rm "$link"
    rm -rf "$app" "$entry" "$types" "$icon"
    echo "ML Playground is removed."
    ;;
  "")
    for path in "$app" "$link" "$entry" "$types" "$icon"; do mkdir -p "$(dirname "$path")"; done
    if [ "$here" != "$(cd "$app" 2>/dev/null && pwd -P)" ]; then
      rm -rf "$app"
      cp -RP "$here" "$app"
    fi
    # Another program may have that name.
    [ -e "$link" ] || ln -sf "$app/playground" "$link"
    cp "$app/icon.svg" "$icon"
    cp "$app/_internal/types.xml" "$types"
    cat >"$entry" <<ENTRY
[Desktop Entry]
Type=Application
Name=ML Playground
Exec="$app/playground" %f
Icon=ml-playground
Categories=Education;
StartupWMClass=ML Playground
MimeType=$(sed -n 's/^<mime-type type="\([^"]*\)".*/\1;/p' "$types" | tr -d '\n')
ENTRY
    echo "ML Playground is in your menu. To remove it: \"$app/install.sh\" --remove"
    ;;
  *)
    echo "usage: install.sh [--remove]" >&2
    exit 2
    ;;
esac
# A desktop that lacks these keeps no such lists.
update-mime-database "$data/mime" 2>/dev/null || true
update-desktop-database "$data/applications" 2>/dev/null || true
