gx_add_layer(reflect USES base ptx SOURCES
  debug_types.cpp
  demangle.cpp
  dwarf.cpp
  from_dwarf.cpp
  from_ptx.cpp
  image_reference.cpp
  limit_use.cpp
  probes.cpp
  signature.cpp
  type.cpp
  validate.cpp
)
