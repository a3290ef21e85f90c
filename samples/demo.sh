#!/usr/bin/env bash
# demo.sh BUILD_DIR: runs mandelbrot on a device without doubles, without the layer and then with it.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
cd "$1"

show() {
    printf '\n$ %s\n' "$*"
    PATH=$PWD/bin:$PATH "$@"
}

force=()
if swiftshader=$("$root/tests/support/find-swiftshader"); then
    export VK_DRIVER_FILES=$swiftshader
    printf '\nSwiftShader has no doubles, so it refuses a program that asks for them:\n'
    if show mandelbrot; then
        echo "demo: mandelbrot ran, so the layer is already on in this environment" >&2
    fi
    printf '\nThe same program through the layer:\n'
else
    printf '\nUsing the default device instead, and emulating doubles even if it has them:\n'
    force=(--fp64 force)
fi
start=$SECONDS
show vkrefit run "${force[@]}" --log info -- mandelbrot
printf '\nThat took %d s. The picture is %s\n' $((SECONDS - start)) "$PWD/mandelbrot.png"
