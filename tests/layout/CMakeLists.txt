# Compiling is the test. The C# suite and the generator's tests hold their languages to the same
# numbers.
add_library(gx_layout_check OBJECT layout.c)
target_include_directories(gx_layout_check PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(gx_layout_check PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
