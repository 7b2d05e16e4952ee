gx_add_layer(driver SOURCES cuda_loader.cpp USES base platform cuda)
