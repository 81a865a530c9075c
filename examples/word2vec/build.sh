#!/bin/sh
# Builds word2vec in the working directory. It needs only graphcc and a C++17 compiler.
set -eu
source=$(dirname "$0")

graphcc gen-ops --ops "$source/ops.pbtxt" --header ops.h --python ops.py
graphcc compile "$source/step.mlir" --ops "$source/ops.pbtxt" -o step.o
"${CXX:-c++}" -std=c++17 -O2 -I. "$source/main.cc" "$source/skipgram.cc" step.o -pthread -o word2vec
