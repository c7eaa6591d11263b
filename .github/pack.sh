#!/usr/bin/env bash
# .github/pack.sh TARGET: builds one release archive into target/archives. TARGET is a Rust target, or `web`.
set -euo pipefail
cd "$(dirname "$0")/.."

declare -r target=${1:?name a Rust target, or web}
version=$(cargo pkgid | sed 's/.*[@#]//')
declare -r name=springlab-$version-$target
declare -r folder=target/pack/$name
rm -rf target/pack
mkdir -p "$folder" target/archives

# The oldest glibc that Rust supports.
declare -r glibc=2.17

# A program needs the glibc that it was linked against. Zig's linker can stand in for that of an older system.
build_for_old_glibc() {
    local -r tools=$PWD/target/zig
    python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet cargo-zigbuild==0.24.1 ziglang==0.17.1
    PATH=$tools/bin:$PATH cargo zigbuild "${build[@]}" --target "$target.$glibc"
    local newest
    newest=$(objdump -p "$built/springlab" | sed -n 's/.* GLIBC_\([0-9.]*\)$/\1/p' | sort -V | tail -n 1)
    if [ "$(printf '%s\n' "$newest" $glibc | sort -V | tail -n 1)" != $glibc ]; then
        echo "error: the program needs glibc $newest, which is newer than $glibc" >&2
        exit 1
    fi
}

if [ "$target" = web ]; then
    web/build.sh
    cp target/web/* "$folder"
    cp target/web/springlab.html target/archives
else
    declare -r -a build=(--locked --profile dist)
    declare -r built=target/$target/dist
    # Lecture-hall machines may lack the Visual C++ runtime.
    export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS=-Ctarget-feature=+crt-static
    case $target in
    *linux-gnu) build_for_old_glibc ;;
    *) cargo build "${build[@]}" --target "$target" ;;
    esac
    case $target in
    *windows*)
        cp "$built/springlab.exe" "$folder"
        # The same program without a console, for a double click. Commands need the other, whose words can be seen.
        cargo rustc "${build[@]}" --target "$target" --bin springlab -- \
            -Clink-arg=-SUBSYSTEM:WINDOWS -Clink-arg=-ENTRY:mainCRTStartup
        cp "$built/springlab.exe" "$folder/springlab-window.exe"
        ;;
    *linux*) cp "$built/springlab" .github/springlab.desktop "$folder" && cp src/app/icon.svg "$folder/springlab.svg" ;;
    *)
        # The program stands in the bundle, for the Finder, and a link to it beside that, for a terminal.
        mkdir -p "$folder/springlab.app/Contents/MacOS"
        cp "$built/springlab" "$folder/springlab.app/Contents/MacOS"
        sed "s/@VERSION@/$version/" .github/Info.plist >"$folder/springlab.app/Contents/Info.plist"
        codesign --force --sign - "$folder/springlab.app"
        ln -s springlab.app/Contents/MacOS/springlab "$folder/springlab"
        ;;
    esac
    cp -R README.md CHANGELOG.md LICENSE src/figure/fonts/OFL.txt docs lessons "$folder"
fi

case $target in
*windows* | web) (cd target/pack && "$(command -v python || command -v python3)" -m zipfile -c "../archives/$name.zip" "$name") ;;
*) tar -C target/pack -czf "target/archives/$name.tar.gz" "$name" ;;
esac
ls target/archives
