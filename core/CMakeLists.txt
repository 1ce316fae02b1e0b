find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(SQLite3 3.35 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBGIT2 REQUIRED IMPORTED_TARGET libgit2>=1.1)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(tiebreak_core STATIC ${sources})
target_include_directories(tiebreak_core PUBLIC include PRIVATE src)
target_compile_definitions(tiebreak_core PRIVATE TB_VERSION="${PROJECT_VERSION}")
target_link_libraries(tiebreak_core
  PRIVATE PkgConfig::LIBGIT2 SQLite::SQLite3 ZLIB::ZLIB Threads::Threads m)

# Edges that one build of the Python linker has kept must not reach another.
file(GLOB linker_sources CONFIGURE_DEPENDS src/graph/python* src/domain/python.h src/domain/graph.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${linker_sources})
set(linker_hash "")
foreach(source ${linker_sources})
  file(SHA256 ${source} source_hash)
  string(SHA256 linker_hash "${linker_hash}${source_hash}")
endforeach()
string(SUBSTRING ${linker_hash} 0 16 linker_hash)
set_source_files_properties(src/graph/python_kept.c
  PROPERTIES COMPILE_DEFINITIONS TB_LINKER_HASH=0x${linker_hash}U)

include(cmake/report.cmake)
