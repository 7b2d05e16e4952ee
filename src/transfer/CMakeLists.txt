gx_add_layer(transfer USES base platform driver reflect abi SOURCES
  packing/conversion.cpp
  packing/host_types.cpp
  packing/item.cpp
  packing/layouts.cpp
  packing/numbers.cpp
  packing/packed_image.cpp
  packing/packed_image_parts.cpp
  packing/packer.cpp
  packing/packer_pointers.cpp
  packing/packer_records.cpp
  staging/async_stager.cpp
  staging/copy_threads.cpp
  staging/host_copy.cpp
  staging/parallel_stager.cpp
  staging/small_download_stager.cpp
)
