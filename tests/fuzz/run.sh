#!/usr/bin/env bash
# ./dev fuzz [MINUTES [rewrite|reflect|settings]...]
# Runs the fuzzers side by side, by default all for 20 minutes. What they learn stays in
# build/fuzz/TARGET/corpus; a finding is saved beside it, with the report in the log.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
tests=$root/build fuzz=$root/build/fuzz
minutes=${1:-20} targets=("${@:2}")
((${#targets[@]})) || targets=(rewrite reflect settings)
if [[ ! $minutes =~ ^[1-9][0-9]*$ || ! " ${targets[*]}" =~ ^( (rewrite|reflect|settings))+$ ]]; then
    sed -n '2,4s/^# //p' "$0" >&2
    exit 2
fi

CC=clang cmake -S "$root" -B "$fuzz/build" -G Ninja --log-level=WARNING -DVKREFIT_BUILD_TESTS=ON \
    -DCMAKE_BUILD_TYPE=RelWithDebInfo -DVKREFIT_SANITIZE=address,undefined,fuzzer-no-link
cmake --build "$fuzz/build" --target "${targets[@]/#/fuzz_}"

if [[ ! -d $fuzz/seeds ]]; then
    echo "Collecting the tests' shaders as seeds"
    mkdir -p "$fuzz/new-seeds"
    find "$tests/tests" "$tests/samples" -name '*.spv' -exec cp -ft "$fuzz/new-seeds" {} \;
    TEST_SAVE_SHADERS=$fuzz/new-seeds ctest --test-dir "$tests" -j "$(nproc)" --quiet \
        -R '^(passes|robustness|instructions|memory|stages|cli)' -E 'swiftshader|system' ||
        echo "Some of those tests failed; going on"
    mv "$fuzz/new-seeds" "$fuzz/seeds"
fi

pids=()
trap 'kill "${pids[@]}" 2>/dev/null || true' EXIT
for target in "${targets[@]}"; do
    mkdir -p "$fuzz/$target/corpus"
    inputs=(-max_len=24000 "$fuzz/seeds")
    if [[ $target == settings ]]; then
        cp "$root/tests/fuzz/settings_seed.txt" "$fuzz/$target/corpus"
        inputs=(-max_len=4096)
    fi
    "$fuzz/build/bin/fuzz_$target" -max_total_time=$((minutes * 60)) -timeout=25 -rss_limit_mb=2560 \
        -print_final_stats=1 -artifact_prefix="$fuzz/$target/" "$fuzz/$target/corpus" \
        "${inputs[@]}" &>"$fuzz/$target/log" &
    pids+=($!)
done

echo "Fuzzing ${targets[*]} for $minutes minutes; the logs are in $fuzz/TARGET/log"
status=0
for i in "${!targets[@]}"; do
    log=$fuzz/${targets[i]}/log
    if wait "${pids[i]}"; then
        echo "${targets[i]}: no finding. $(grep '^Done' "$log")"
    else
        echo "${targets[i]}: FAILED"
        grep -v '^#[0-9]' "$log" | tail -n 60
        status=1
    fi
done
exit "$status"
