# With graphcc installed in /opt/graphcc:
#
#   cmake -S examples/cmake -B build -DCMAKE_PREFIX_PATH=/opt/graphcc
#   cmake --build build && build/read_digit

cmake_minimum_required(VERSION 3.18)
project(read_digit C)

find_package(graphcc REQUIRED)
graphcc_add_library(digits MODEL ../digits/digits.mlir)

add_executable(read_digit ../digits/main.c)
target_link_libraries(read_digit PRIVATE digits)
