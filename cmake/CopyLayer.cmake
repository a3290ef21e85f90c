# The script behind vkrefit_bundle_layer. Takes LIBRARY, MANIFEST, LICENSE and FOLDER.
cmake_minimum_required(VERSION 3.22)

cmake_path(GET LIBRARY FILENAME name)
file(MAKE_DIRECTORY "${FOLDER}")
file(COPY_FILE "${LIBRARY}" "${FOLDER}/${name}" ONLY_IF_DIFFERENT)
file(COPY_FILE "${LICENSE}" "${FOLDER}/LICENSE.vkrefit" ONLY_IF_DIFFERENT)

# The loader looks beside the manifest only if the path has the system's own separator.
set(path "./${name}")
if(name MATCHES "\\.dll$")
    set(path ".\\\\${name}")
endif()
file(READ "${MANIFEST}" manifest)
string(JSON manifest SET "${manifest}" layer library_path "\"${path}\"")
file(WRITE "${FOLDER}/VkLayer_vkrefit.json" "${manifest}\n")
