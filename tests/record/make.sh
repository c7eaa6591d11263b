#!/usr/bin/env bash
# Records what a release prints, for tests/cli/record.rs: tests/record/make.sh PROGRAM RELEASE
# It runs every built-in scenario and some typed equations under every method and shipped rule that they take, with
# fixed and with adaptive steps, and keeps a few rows of each run.
set -euo pipefail
declare -r program=$(realpath "$1") folder=$(dirname "$0")/$2
rm -rf "$folder"
mkdir -p "$folder"

# The ids that `springlab list` gives under a heading.
ids() {
    "$program" list --lang en | awk -v heading="$1" '/^[^ ]/ { inside = $0 == heading; next } inside && NF { print $1 }'
}

# record FILE ARGUMENT…
record() {
    local -r file=$1
    shift
    local word line=$file
    for word in "$@"; do
        if [[ $word =~ ^[[:alnum:]@=,./-]+$ ]]; then line+=" $word"; else line+=" \"$word\""; fi
    done
    echo "$line" >>"$folder/commands.txt"
    "$program" "$@" >"$folder/$file" 2>/dev/null
}

declare -r -A groups=(
    [methods]="$(ids Methods)"
    [rules]="$(ids Rules | grep -v -- -starter)"
    [starters]="$(ids Rules | grep -- -starter)"
    [suffixes]="verlet@x4 heun@x3 rk4@f32 implicit-euler@f32 newmark@beta=1/6@gamma=0.6 xpbd@iterations=4"
    [adaptive]="rk45@rtol=1e-6@atol=1e-8 rk23@tol=1e-4 heun-euler@tol=1e-2 verlet@tol=1e-3 rk4@tol=1e-5 trapezoid@tol=1e-2"
)

# record_all NAME STEPS ARGUMENT…: each group of lanes on the scenario that the arguments give.
record_all() {
    local -r name=$1
    local -r -i steps=$2
    shift 2
    local group lane lanes
    for group in methods rules starters suffixes adaptive; do
        # A method that needs particles, or unknowns of second order, is refused where there are none.
        lanes=$(for lane in ${groups[$group]}; do
            if "$program" run "$@" --methods "$lane" --steps 0 &>/dev/null; then echo "$lane"; fi
        done | paste -sd,)
        [ -n "$lanes" ] || continue
        record "$name.$group.csv" run "$@" --methods "$lanes" --steps "$steps" --every $((steps / 2)) --format csv
        record "$name.$group.json" run "$@" --methods "$lanes" --steps 4 --every 4 --format json
    done
    record "$name.own-steps.csv" run "$@" --methods rk45,rk23,heun@x2 --steps 8 --every 3 --own-steps
    record "$name.wide.csv" run "$@" --steps 4 --every 2 --wide
}

declare scenario
for scenario in $(ids Scenarios); do
    # Far enough for the balls to hit two walls and for the cloth to tear.
    case $scenario in
    ball) record_all "$scenario" 240 "$scenario" ;;
    bounce) record_all "$scenario" 100 "$scenario" ;;
    tearing) record_all "$scenario" 160 "$scenario" ;;
    free-fall) record_all "$scenario" 10 "$scenario" ;;
    *) record_all "$scenario" 30 "$scenario" ;;
    esac
done
record_all put-back 100 bounce --set walls.contact=put-back --set walls.restitution=0.8
record_all long-chain 10 chain --set chain.count=201

# One for each kind of reference: a typed closed form, the matrix exponential, and a numerical one with a switch.
record_all typed-logistic 30 --dt 0.1 --equations "y' = r y (1 - y); y(0) = 0.1; r = 2; exact y = 1/(1 + 9 exp(-r t))"
record_all typed-forced 30 --dt 0.05 \
    --equations "m x'' + c x' + k x = cos(3t); x(0) = 1; m = 2; c = 0.4; k = 18; energy = m x'^2/2 + k x^2/2"
record_all typed-mixed 30 --dt 0.05 --equations "x'' = -if(x < 0, 9, 1) x - q; q' = x' - q^3; x(0) = 0.5; q(0) = 0; p = x q"
