#!/usr/bin/env bash
# pictures.sh BUILD_DIR OUTPUT_DIR: draws the documentation's pictures, with emulated doubles.
set -euo pipefail
PATH=$(realpath "$1")/bin:$PATH
mkdir -p "$2"
output=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# sheet NAME TILES GEOMETRY [-label TEXT FILE]...: scales the pictures down and puts them together.
sheet() {
    montage -background '#04081e' -fill white -font DejaVu-Sans -pointsize 15 "${@:4}" \
        -tile "$2" -geometry "$3" sheet.png
    pngquant --force --strip --speed 1 --output "$output/$1.png" 192 sheet.png
}

vkrefit run --fp64 force -- mandelbrot --width 1600 --height 720 --span 2e-12 -o zoom.png
sheet mandelbrot 1x1 800x360+0+0 zoom.png

panels=()
for span in 6e-6 1e-13; do
    for precision in f32 fast exact; do
        vkrefit run --fp64 force --precision $precision -- mandelbrot --width 600 --height 400 --span $span \
            -o $precision$span.png
        panels+=(-label "$precision, view $span wide" "$precision$span.png")
    done
done
sheet precisions 3x2 300x200+3+3 -bordercolor '#46507a' -border 1 "${panels[@]}"

vkrefit run --fp64 force -- cube --size 720 --floats -o floats.png
vkrefit run --fp64 force -- cube --size 720 -o doubles.png
sheet cube 2x1 360x360+0+4 -label floats floats.png -label "emulated doubles" doubles.png
