#!/usr/bin/env bash
# check-libraries.sh TARGET BINARY
# Fails with 1 if a release's binary needs a library that a bare system lacks, and with 2 if it cannot tell.
set -euo pipefail
export LC_ALL=C

fail() {
  echo "error: $1" >&2
  exit 2
}

(($# == 2)) || fail "usage: check-libraries.sh TARGET BINARY"
target=$1 binary=$2

# A line for each library, and on Linux for each version of glibc's symbols.
list_needs() {
  case $target in
    *-linux-*)
      readelf --wide --dynamic --version-info "$binary" |
        sed -n -e 's/.*(NEEDED).*\[\(.*\)\]$/\1/p' -e 's/.* Name: \(GLIBC_[^ ]*\) .*/\1/p'
      ;;
    *-darwin) otool -L "$binary" | sed -n 's/^[[:space:]]\{1,\}\(.*\) (compatibility version .*/\1/p' ;;
    *-msvc)
      "$(command -v llvm-objdump || echo objdump)" -p "$binary" | sed -n 's/^[[:space:]]*DLL Name: //p' |
        tr -d '\r' | tr '[:upper:]' '[:lower:]'
      ;;
  esac
}

case $target in
  *-linux-musl) allowed='' ;;
  *-linux-gnu)
    allowed='lib(c|m|dl|rt|pthread|gcc_s)\.so\.[0-9]+|ld-linux-(x86-64|aarch64)\.so\.[0-9]+'
    # Up to 2.35, as docs/install.md promises.
    allowed+='|GLIBC_2\.([12]?[0-9]|3[0-5])(\.[0-9]+)?'
    ;;
  *-apple-darwin) allowed='/usr/lib/.+|/System/Library/Frameworks/.+' ;;
  *-windows-msvc)
    allowed='(api-ms-win-core-[a-z0-9-]+|advapi32|bcrypt|bcryptprimitives|cfgmgr32|combase|crypt32|dbghelp|iphlpapi'
    allowed+='|kernel32|ncrypt|netapi32|ntdll|ole32|oleaut32|pdh|powrprof|propsys|psapi|rpcrt4|secur32|setupapi|shell32'
    allowed+='|shlwapi|user32|userenv|version|winhttp|ws2_32|d3d12|d3dcompiler_47|dcomp|dxgi|gdi32|opengl32)\.dll'
    ;;
  *) fail "no libraries are listed for $target" ;;
esac

needs=$(list_needs | sort -u) || fail "cannot read the libraries of $binary"
if [[ -z $needs ]]; then
  # Any other program needs something, so its listing was not understood.
  [[ -z $allowed ]] || fail "found no library in $binary, which cannot be right for $target"
  exit 0
fi

status=0 pattern="^(${allowed:-nothing})\$"
while IFS= read -r need; do
  [[ $need =~ $pattern ]] && continue
  echo "error: $binary needs $need, which a release for $target cannot count on" >&2
  status=1
done <<<"$needs"
exit "$status"
