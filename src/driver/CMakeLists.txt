gx_add_layer(driver SOURCES cuda_loader.cpp primary_context.cpp USES base platform cuda)
