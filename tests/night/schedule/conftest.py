"""A private HOME, and a PATH that holds nothing but stand-ins for the schedulers' programs."""

import pytest

# Each keeps its state in files under HOME, and fails if told to by a file named after its first argument.
_START = """#!/bin/sh
PATH=/usr/bin:/bin; cd "$HOME" || exit
[ "$1" = --user ] && shift
echo "${0##*/} $*" >> calls
[ -e "fail $1" ] && { echo "Permission denied" >&2; exit 1; }
"""
_PROGRAMS = {
    "crontab": """case $1 in
        -l) [ -e crontab ] || { echo "no crontab for me" >&2; exit 1; }; cat crontab;;
        -) cat > crontab;;
        *) exit 9;;
    esac""",
    "systemctl": """case $1 in
        show-environment|daemon-reload) ;;
        enable) [ "$2" = --now ] && [ -e ".config/systemd/user/$3" ] && touch "active $3";;
        disable) [ "$2" = --now ] && rm -f "active $3";;
        is-enabled|is-active) [ -e "active $2" ];;
        *) exit 9;;
    esac""",
    "launchctl": """case $1 in
        bootstrap) name=$(basename "$3" .plist)
            [ -e "$3" ] && [ ! -e "active $name" ] && [ ! -e "disabled $name" ] && touch "active $name";;
        enable) rm -f "disabled ${2##*/}";;
        bootout) rm "active ${2##*/}";;
        print) [ -e "active ${2##*/}" ];;
        *) exit 9;;
    esac""",
}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Call it with the programs that the machine has. It returns the user's HOME."""
    user, programs = tmp_path / "user", tmp_path / "bin"
    user.mkdir()
    programs.mkdir()

    def having(*names):
        monkeypatch.setenv("HOME", str(user))
        monkeypatch.setenv("PATH", str(programs))
        monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
        for name in names:
            (programs / name).write_text(_START + _PROGRAMS[name])
            (programs / name).chmod(0o755)
        return user

    return having
