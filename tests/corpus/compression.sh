#!/usr/bin/env bash
# Compares how well a folder's modules compress together after `vkrefit rewrite --strip
# --canonicalize`, after spirv-opt and after spirv-remap. Fails unless ours are the smallest.
set -euo pipefail

if [[ $# != 1 ]]; then
    echo "This needs a folder of modules: ./dev conformance compression FOLDER" >&2
    exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/remapped"
touch "$work"/{input,ours,opt,ours_where_opt,remap,ours_where_remap}

modules=0 optimized=0 remapped=0
while IFS= read -r -d '' module; do
    modules=$((modules + 1))
    tee -a "$work/input" <"$module" >"$work/in.spv"
    vkrefit rewrite --strip --canonicalize "$module" -o "$work/ours.spv"
    cat "$work/ours.spv" >>"$work/ours"
    if spirv-opt --skip-validation --strip-debug --canonicalize-ids "$work/in.spv" \
        -o "$work/opt.spv" &>/dev/null; then
        optimized=$((optimized + 1))
        cat "$work/opt.spv" >>"$work/opt"
        cat "$work/ours.spv" >>"$work/ours_where_opt"
    fi
    # In a shell of its own, so that its crashes are not announced.
    if sh -c 'spirv-remap "$@"; exit' - --do-everything -i "$work/in.spv" -o "$work/remapped" \
        &>/dev/null; then
        remapped=$((remapped + 1))
        cat "$work/remapped/in.spv" >>"$work/remap"
        cat "$work/ours.spv" >>"$work/ours_where_remap"
    fi
done < <(find -L "$1" -iname '*.spv' -print0 | LC_ALL=C sort -z)

compressed() {
    zstd -3 --quiet --stdout "$work/$1" | wc -c
}

status=0
# compare PEER_NAME MODULE_COUNT STREAM
compare() {
    if (($2 == 0)); then
        echo "  FAILED $1 handles none of them, or is not on PATH"
        status=1
        return
    fi
    local theirs ours verdict=ok
    theirs=$(compressed "$3")
    ours=$(compressed "ours_where_$3")
    if ((ours >= theirs)); then
        verdict=FAILED
        status=1
    fi
    printf '  %-6s %s handles %d: %d bytes; ours %d\n' "$verdict" "$1" "$2" "$theirs" "$ours"
}

echo "$modules modules under zstd -3: $(compressed input) bytes as they are, $(compressed ours) ours"
compare "spirv-opt --strip-debug --canonicalize-ids" "$optimized" opt
compare "spirv-remap --do-everything" "$remapped" remap
exit "$status"
