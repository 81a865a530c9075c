# find_package(graphcc): the program graphcc::graphcc, and the function graphcc_add_library().

if(CMAKE_VERSION VERSION_LESS 3.18)
  set(graphcc_FOUND FALSE)
  set(graphcc_NOT_FOUND_MESSAGE "graphcc needs CMake 3.18 or later")
  return()
endif()

if(NOT TARGET graphcc::graphcc)
  get_filename_component(_graphcc_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(_graphcc_root "${_graphcc_folder}/../../.." ABSOLUTE)
  add_executable(graphcc::graphcc IMPORTED GLOBAL)
  set_target_properties(graphcc::graphcc PROPERTIES IMPORTED_LOCATION "${_graphcc_root}/bin/graphcc")
  unset(_graphcc_folder)
  unset(_graphcc_root)
endif()

# The functions keep these policies, whatever the project's own are.
cmake_policy(PUSH)
cmake_policy(VERSION 3.18...3.25)
include("${CMAKE_CURRENT_LIST_DIR}/graphcc-machine.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/graphcc-add-library.cmake")
cmake_policy(POP)
