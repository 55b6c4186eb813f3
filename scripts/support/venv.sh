# Sourced by scripts/demo, scripts/test and .ci/run, each of which has set $root to the project's folder.

venv=$root/.venv

# use_venv [PIP_ARGUMENT...]: installs the project, and anything more that is named, into .venv, and puts it on PATH.
# It installs again only when the requirements have changed or the project has moved.
use_venv() {
    local requirements python
    requirements=$({ echo "$root" "$@"; cat "$root"/{pyproject.toml,constraints.txt}; } | git hash-object --stdin)
    if [[ ! -e $venv/.installed-$requirements ]]; then
        python=$(find_python)
        echo "Installing Splitter into $venv, which takes a minute or two..." >&2
        "$python" -m venv "$venv" >&2
        pip_install 'pip>=25.1' # for --group
        pip_install --constraint constraints.txt --editable '.[all]' "$@"
        touch "$venv/.installed-$requirements"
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

# Says nothing unless it fails.
pip_install() {
    local output
    if ! output=$(cd "$root" && "$venv/bin/python" -m pip install --quiet "$@" 2>&1); then
        echo "$output" >&2
        return 1
    fi
}
