/* Host types. Part of gx/gx.h, which is the header to include. */

#define GX_TYPE_UNKNOWN 0 /**< Bytes, of which only the number is checked. */
#define GX_TYPE_BOOL 1    /**< One byte. */
#define GX_TYPE_CHAR 2    /**< Plain char, which matches either sign. */
#define GX_TYPE_INT8 3
#define GX_TYPE_UINT8 4
#define GX_TYPE_INT16 5
#define GX_TYPE_UINT16 6
#define GX_TYPE_INT32 7
#define GX_TYPE_UINT32 8
#define GX_TYPE_INT64 9
#define GX_TYPE_UINT64 10
#define GX_TYPE_FLOAT16 11
#define GX_TYPE_BFLOAT16 12
#define GX_TYPE_FLOAT32 13
#define GX_TYPE_FLOAT64 14
#define GX_TYPE_POINTER 15 /**< A device address. */

typedef struct gx_field {
    const char* name; /**< NULL where the language does not know it. */
    uint64_t offset;
    gx_type type;
    uint32_t length; /**< The elements of an inline array; 0 for a single value. */
} gx_field;

/** Describes a plain struct, for the life of the process. The same description gives the same type.
 *  With no fields, only its size is checked. */
GX_API(1) gx_status gx_type_define(const char* name, uint64_t size, const gx_field* fields,
                                   uint32_t count, gx_type* out);
