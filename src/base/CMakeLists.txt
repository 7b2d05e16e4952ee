gx_add_layer(base SOURCES log.cpp text.cpp USES utfcpp)
