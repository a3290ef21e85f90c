set(VKREFIT_CJSON_SOURCE "" CACHE PATH "A folder with cJSON.c, to build into the tool")
if(VKREFIT_CJSON_SOURCE)
    add_library(vkrefit_cjson OBJECT ${VKREFIT_CJSON_SOURCE}/cJSON.c)
    target_include_directories(vkrefit_cjson SYSTEM PUBLIC ${VKREFIT_CJSON_SOURCE})
    target_compile_definitions(vkrefit_cjson PUBLIC CJSON_HIDE_SYMBOLS)
    target_compile_options(vkrefit_cjson PRIVATE -w)
else()
    find_path(VKREFIT_CJSON_HEADERS cJSON.h PATH_SUFFIXES cjson REQUIRED)
    find_library(VKREFIT_CJSON_LIBRARY cjson REQUIRED)
    add_library(vkrefit_cjson INTERFACE)
    target_include_directories(vkrefit_cjson SYSTEM INTERFACE ${VKREFIT_CJSON_HEADERS})
    target_link_libraries(vkrefit_cjson INTERFACE ${VKREFIT_CJSON_LIBRARY})
endif()

add_custom_command(
    OUTPUT spirv_names.c
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/spirv_names.py
            ${VKREFIT_SPIRV_HEADERS}/spirv.core.grammar.json spirv_names.c
    DEPENDS spirv_names.py ${VKREFIT_SPIRV_HEADERS}/spirv.core.grammar.json
    VERBATIM)

file(RELATIVE_PATH data_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR})

# `run` checks its options with the layer's own parser. `devices` opens the loader at run time.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(vkrefit_cli_objects OBJECT ${sources} spirv_names.c ../layer/settings.c
            ../layer/span.c)
target_include_directories(vkrefit_cli_objects PRIVATE . ../layer)
target_include_directories(vkrefit_cli_objects SYSTEM PRIVATE ${VKREFIT_SPIRV_HEADERS}
                           ${PROJECT_BINARY_DIR}/layer/include)
target_compile_definitions(vkrefit_cli_objects PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64
                           INSTALLED_DATA_FOLDER="${data_folder}")
target_link_libraries(vkrefit_cli_objects PRIVATE vkrefit_static vkrefit_cjson vkrefit_xxhash)

add_executable(vkrefit $<TARGET_OBJECTS:vkrefit_cli_objects>)
target_link_libraries(vkrefit PRIVATE vkrefit_static vkrefit_cjson m ${CMAKE_DL_LIBS})
if(WIN32)
    enable_language(RC)
    target_sources(vkrefit PRIVATE vkrefit.rc)
    set_source_files_properties(vkrefit.rc PROPERTIES OBJECT_DEPENDS
                                ${CMAKE_CURRENT_SOURCE_DIR}/vkrefit.manifest)
    target_include_directories(vkrefit PRIVATE .)
endif()

if(NOT VKREFIT_INSTALL)
    return()
endif()

# The manual page lists the settings from their table.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../layer/settings.def)
file(READ ../layer/settings.def table)
string(REPLACE ";" "," table "${table}")
set(text "[ \n]*\"([^\"]*)\"")
set(row "\nSETTING\\(([a-z0-9_]+),${text}, ([A-Z]+),${text},${text},${text},${text}\\)")
string(REGEX MATCHALL "${row}" rows "${table}")
set(settings "")
foreach(each IN LISTS rows)
    string(REGEX MATCH "${row}" each "${each}")
    string(REPLACE "_" "\\-" option ${CMAKE_MATCH_1})
    set(values "${CMAKE_MATCH_5}")
    if(NOT values)
        set(values ${CMAKE_MATCH_3})
    endif()
    string(APPEND settings ".TP\n.BR \\-\\-${option} \" ${values} (${CMAKE_MATCH_2})\"\n"
           "${CMAKE_MATCH_7}.\n")
    if(NOT CMAKE_MATCH_4 STREQUAL "")
        string(APPEND settings "Default: ${CMAKE_MATCH_4}.\n")
    endif()
endforeach()
configure_file(vkrefit.1.in vkrefit.1 @ONLY)
install(TARGETS vkrefit EXPORT vkrefit)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/vkrefit.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
