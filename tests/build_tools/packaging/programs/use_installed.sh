#!/bin/sh
# Builds and runs the examples in the working directory, with the graphcc on PATH, whose tree is $1.
set -eux
prefix=$1
programs=$(dirname "$0")
root=$programs/../../../..

# Only glibc comes from elsewhere, even if LD_LIBRARY_PATH has other libraries of the same names.
mkdir decoys
: >decoys/libstdc++.so.6
LD_LIBRARY_PATH=$PWD/decoys LD_TRACE_LOADED_OBJECTS=1 "$prefix/bin/graphcc" >loaded.txt
grep -F "libstdc++.so.6 => $prefix/" loaded.txt
grep -F '=>' loaded.txt | grep -vF "=> $prefix/" | not grep -vE 'lib(c|dl|m|pthread|rt)\.so'
(cd "$prefix" && ls BUILD.bazel defs.bzl lib/cmake/graphcc/graphcc-config.cmake share/graphcc/licenses/llvm.txt)

cp "$prefix"/share/graphcc/examples/digits/* .
graphcc compile digits.mlir -o digits.o
cc main.c digits.o -o digits
./digits | grep -x 'This is a 7, with probability 0.997'

sh "$root/examples/word2vec/build.sh"
python "$root/examples/word2vec/make_corpus.py" >corpus.txt
./word2vec corpus.txt 2000 cat | grep -E '^cat: (dog|horse|sheep|goat|rabbit) '

diff -r "$prefix/share/graphcc/tensorflow_aot/include" "$root/tensorflow_aot/include"
ls "$prefix/share/graphcc/tensorflow_aot/xla_aot_runtime_src/CMakeLists.txt"
ln -s "$(command -v graphcc)" tfcompile
./tfcompile --graph="$programs/square.pbtxt" --config="$programs/config.pbtxt" --cpp_class=Square \
  --out_header=square.h --out_function_object=square.o
c++ -I. -I"$prefix/share/graphcc/tensorflow_aot/include" "$programs/use_class.cc" square.o -o square
./square
