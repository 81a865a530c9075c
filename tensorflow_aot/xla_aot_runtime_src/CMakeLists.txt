# graphcc's objects need no runtime. LLVM's build links, installs and exports a library of this
# name all the same.
cmake_minimum_required(VERSION 3.13)
add_library(tf_xla_runtime STATIC placeholder.cc)
