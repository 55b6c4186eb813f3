# Sourced by scripts/demo, scripts/test and .ci/run, each of which has set $root to the project's folder.

# use_venv [PIP_ARGUMENT...]: installs the project and anything more that is named into .venv, and puts it on PATH.
# It installs again only when the requirements have changed or the project has moved.
use_venv() {
    local venv=$root/.venv stamp python
    stamp=$venv/.installed-$({ echo "$root" "$@"; cat "$root"/{pyproject.toml,constraints.txt}; } | git hash-object --stdin)
    if [[ ! -e $stamp ]]; then
        echo "Installing Splitter into $venv (first use only)..." >&2
        (
            cd "$root"
            python=$(find_python)
            "$python" -m venv "$venv"
            "$venv/bin/python" -m pip install --quiet --disable-pip-version-check 'pip>=25.1'  # for --group
            "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
                --constraint constraints.txt --editable '.[all]' "$@"
        ) >&2
        touch "$stamp"
    fi
    export PATH=$venv/bin:$PATH
}

find_python() {
    local name
    for name in python3.11 python3 python; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    echo "Splitter needs Python 3.11 or later on PATH." >&2
    return 1
}
