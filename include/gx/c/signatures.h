/* Signatures. Part of gx/gx.h, which is the header to include. */

#define GX_SIGNATURE_NONE 0  /**< Nothing is known: a cubin, under a driver before 12.4. */
#define GX_SIGNATURE_SIZES 1 /**< Count, offsets and sizes, from a cubin. */
#define GX_SIGNATURE_KINDS 2 /**< Also integer against float, from PTX. */
#define GX_SIGNATURE_FULL 3  /**< Names, types and layouts, from source or a .gxm file. */

#define GX_LAYOUT_OPAQUE 0 /**< Only the size is known, or nothing if that is 0, as for void. */
#define GX_LAYOUT_NUMBER 1
#define GX_LAYOUT_POINTER 2
#define GX_LAYOUT_ARRAY 3
#define GX_LAYOUT_STRUCT 4
#define GX_LAYOUT_TEXTURE 5
#define GX_LAYOUT_SURFACE 6
#define GX_LAYOUT_BITS 7 /**< PTX's integer: of unknown sign, and at 8 bytes perhaps a pointer. */

/** A parameter, or a struct's field. */
typedef struct gx_member {
    const char* name; /**< Empty if unknown. */
    uint64_t offset;
    const struct gx_layout* layout;
} gx_member;

/** A member as it is declared, which may be a bit-field or lie in a union. */
typedef struct gx_part {
    const char* name;
    uint64_t offset;
    const struct gx_layout* layout;
    uint32_t first_bit; /**< Within the byte at its offset, counted from the lowest. */
    uint32_t bit_count; /**< 0 unless it is a bit-field. */
} gx_part;

typedef struct gx_enumerator {
    const char* name;
    int64_t value;
} gx_enumerator;

/** A type as the kernel sees it. Layouts form cycles only through pointers. Since ABI 2, a type
 * with bit-fields or unions has all its members as `parts`, and an enum is a number with
 * `enumerators`. */
typedef struct gx_layout {
    uint32_t kind;  /**< A GX_LAYOUT_ value. */
    gx_type number; /**< Which number it is, if it is one. */
    const char* name;
    uint64_t size;
    uint64_t alignment;
    const struct gx_layout* element; /**< What a pointer points to, or an array holds. */
    uint64_t length;                 /**< An array's elements. */
    const gx_member* fields;
    uint32_t field_count;
    uint32_t element_is_const;
    const gx_part* parts;
    const gx_enumerator* enumerators;
    uint32_t part_count;
    uint32_t enumerator_count;
} gx_layout;

typedef struct gx_signature {
    const char* name;   /**< As in C++, with namespaces and template arguments. */
    const char* symbol; /**< As the driver knows it. gx_module_get_kernel always accepts it. */
    const char* text;   /**< "saxpy(int n, float a, const float* x, float* y)" */
    const gx_member* parameters;
    uint32_t parameter_count;
    uint32_t level; /**< A GX_SIGNATURE_ value. */
} gx_signature;

/** A __constant__, __device__ or __managed__ variable. */
typedef struct gx_variable {
    const char* name;        /**< As in C++, with its namespaces. */
    const char* symbol;      /**< As the driver knows it. */
    const gx_layout* layout; /**< NULL unless it is known from source. */
    uint32_t is_const;
    uint32_t reserved;
} gx_variable;
