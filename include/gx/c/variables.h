/* Variables with their types. Part of gx/gx.h, which is the header to include. */

/* These check and convert a value for a __constant__, __device__ or __managed__ variable, as
 * gx_launch_values does for a parameter. They are plain calls, and return once the value may be
 * reused or read. Where the variable's type is not known, as from PTX, a cubin or a .gxm file of
 * release 0.1.0, the value must be plain data of its size. So may one of another type, with a
 * warning, unless it is floats for integers. */

/** The module does not keep alive the buffer, texture or mirror that a variable is given. */
GX_API(2) gx_status gx_module_write_value(gx_module module, const char* name,
                                          const gx_value* value);
/** Stores the variable's numbers and addresses in `value`'s data, or after an error, nothing. */
GX_API(2) gx_status gx_module_read_value(gx_module module, const char* name, const gx_value* value);
/** As gx_module_get_symbol, and warns if the variable is not made of `type`. Bytes always suit. */
GX_API(2) gx_status gx_module_get_elements(gx_module module, const char* name, gx_type type,
                                           gx_device_ptr* address, uint64_t* bytes);
