gx_add_layer(transfer USES base platform driver reflect abi SOURCES
  conversion.cpp
  crew.cpp
  hatch.cpp
  host_copy.cpp
  host_types.cpp
  item.cpp
  layouts.cpp
  numbers.cpp
  packer.cpp
  packer_pointers.cpp
  packer_records.cpp
  parcel.cpp
  pipeline.cpp
  relay.cpp
)
