# A step of vkrefit_bake_shaders: writes the words of MODULE to MODULE.inc, as C's numbers.
cmake_minimum_required(VERSION 3.22)

file(READ "${MODULE}" bytes HEX)
string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" words "${bytes}")
file(WRITE "${MODULE}.inc" "${words}")
