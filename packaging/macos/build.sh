#!/usr/bin/env bash
# Builds build/sppipe on a Mac with Homebrew. UNTRIED: this has never run on one.
set -euo pipefail
cd "$(dirname "$0")/../.."
brew bundle --file packaging/macos/Brewfile
brew=$(brew --prefix)
extras=$PWD/build/extras

# Homebrew's binutils leaves out libiberty, which has the demanglers. npm has the charts' script.
if [ ! -d "$extras/package" ]; then
    mkdir -p "$extras"
    brew unpack --force --destdir "$extras" binutils
    (cd "$extras"/binutils-*/libiberty &&
        ./configure --prefix "$extras" --enable-install-libiberty && make install)
    (cd "$extras" && tar -xzf "$(npm pack --silent dygraphs@2.2.0)")
fi

# Homebrew keeps out of its common folders what macOS has a version of.
for name in sqlite curl libarchive zlib expat; do
    export PKG_CONFIG_PATH=$brew/opt/$name/lib/pkgconfig:${PKG_CONFIG_PATH:-}
done
late="$brew/lib;$brew/opt/curl/lib;$brew/opt/libarchive/lib"
cmake -S . -B build -G Ninja --compile-no-warning-as-error -DBUILD_TESTING=OFF \
    -DCMAKE_C_FLAGS="-I$brew/include -I$extras/include" \
    -DCMAKE_EXE_LINKER_FLAGS="-L$brew/lib -L$extras/lib" \
    -DCMAKE_BUILD_RPATH="$late" -DCMAKE_INSTALL_RPATH="$late" \
    -DSPPIPE_DYGRAPHS="$extras/package/dist"
cmake --build build
