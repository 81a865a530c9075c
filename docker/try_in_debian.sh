#!/usr/bin/env bash
# Follows the container's steps without Docker, in a new Debian root that has only Python 3.9 and
# micromamba. It needs root, debootstrap, micromamba and 10 GB under TMPDIR.
#
#   docker/try_in_debian.sh [COMMIT]    default: HEAD
#
#   BAZEL=FILE        bazelisk, or a release of Bazel. Default: the one that configure.py installs.
#   DISK_CACHE=DIR    a disk cache to share. Root's own, ~/.cache/graphcc/disk_cache, saves the build.
#   MIRROR=URL        Debian's mirror.
set -euo pipefail

# Bazel keeps its outputs where a release does. Only conda's helper programs must stay in the prefix.
write_bazel() {
  cat >"$1" <<'END'
#!/bin/sh
prefix=$(dirname /root/.cache/graphcc/toolchains/bazel-*/bin)
exec "$prefix/bin/bazel-real" --install_base="$(echo "$prefix"/share/bazel/install/*)" "$@"
END
  chmod +x "$1"
}

make_root() {
  local checkout micromamba commit
  checkout=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
  commit=$(git -C "$checkout" rev-parse --verify "$1^{commit}")
  micromamba=$(command -v micromamba) || { echo "micromamba is not on PATH" >&2 && exit 1; }
  debootstrap --variant=minbase --include=python3,ca-certificates bullseye "$root" ${MIRROR:+"$MIRROR"}
  # Reach the network as this machine does.
  for file in /etc/hosts /etc/resolv.conf /etc/ssl/certs/ca-certificates.crt; do
    if [[ -f $file ]]; then cp --remove-destination "$file" "$root$file"; fi
  done
  install "$micromamba" "$root/usr/local/bin/micromamba"
  local bazel=$root/usr/local/bin/bazel
  if [[ -n ${BAZEL:-} ]]; then install "$BAZEL" "$bazel"; else write_bazel "$bazel"; fi
  git clone --quiet --no-checkout --no-hardlinks "$checkout" "$root/graphcc"
  git -C "$root/graphcc" checkout --quiet --detach "$commit"
}

mount_root() {
  mount -t proc proc "$root/proc"
  mount --rbind /dev "$root/dev"
  if [[ -n ${DISK_CACHE:-} ]]; then
    mkdir -p "$root/root/.cache/graphcc/disk_cache"
    mount --bind "$DISK_CACHE" "$root/root/.cache/graphcc/disk_cache"
  fi
}

# What `docker exec` is to the container.
inside() {
  echo "== $*"
  chroot "$root" env --ignore-environment --chdir=/graphcc HOME=/root \
    PATH=/usr/local/bin:/usr/bin:/bin "$@"
}

follow_steps() {
  mount_root
  inside python3 --version
  inside ./configure.py --backend=CPU
  inside bazel build //...
  inside bazel test --nocache_test_results //tests/compiler //tests/examples
  inside ./configure.py --backend=CUDA
  inside bazel build //...
  inside bazel test --nocache_test_results //tests/backends/gpu/assembly/...
}

((EUID == 0)) || { echo "$0 needs root" >&2 && exit 1; }
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
make_root "${1:-HEAD}"
# The mounts and Bazel's server exist only in these namespaces, and so are gone before the root is.
export root
export -f mount_root inside follow_steps
unshare --mount --propagation private --pid --fork --kill-child bash -euc follow_steps
echo "Every step passed."
