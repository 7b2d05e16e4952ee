"""Shows that the check fails for each kind of break, and passes for each kind of addition."""

import re
import unittest

import check

TEXT = check.read_header(check.HEADER)
EXPORTS = {"soname libgx.so.1"} | {
    f"export {name}@@GX_{function.since}" for name, function in check.parse(TEXT).functions.items()
}
RANGE_POP = re.findall(r".*\n.* gx_range_pop\(void\);\n", TEXT)[0]  # With its comment.


def problems(old, new, exports=EXPORTS):
    assert old in TEXT, f"gx.h no longer has {old}"
    return "\n".join(check.find_problems(TEXT.replace(old, new, 1), exports))


class Additions(unittest.TestCase):
    def test_a_function(self):
        added = "GX_API(1) gx_status gx_new(gx_context context);\n"
        exports = EXPORTS | {"export gx_new@@GX_1"}
        self.assertEqual(problems(RANGE_POP, RANGE_POP + added, exports), "")

    def test_a_constant(self):
        self.assertEqual(problems("#define GX_OK 0\n", "#define GX_OK 0\n#define GX_NEW 99\n"), "")

    def test_a_field_past_the_end_of_a_sized_struct(self):
        more = (
            "    /** One. */\n    uint64_t one;\n    uint64_t two; /**< Two. */\n} gx_memory_info;"
        )
        self.assertEqual(problems("} gx_memory_info;", more), "")


class Breaks(unittest.TestCase):
    def test_a_removed_function(self):
        found = problems(RANGE_POP, "", EXPORTS - {"export gx_range_pop@@GX_1"})
        self.assertIn("No longer true: export gx_range_pop", found)
        self.assertRegex(found, "(?s)abidiff.*gx_range_pop")

    def test_an_export_that_is_not_in_the_header(self):
        self.assertIn("gx_secret", problems("", "", EXPORTS | {"export gx_secret@@GX_1"}))

    def test_a_changed_parameter(self):
        found = problems("copy_threads(uint32_t count)", "copy_threads(uint64_t count)")
        self.assertRegex(found, "(?s)abidiff.*gx_set_copy_threads")

    def test_a_changed_callback(self):
        found = problems("gx_status status, const char* message", "gx_status status")
        self.assertRegex(found, "(?s)abidiff.*gx_stream_notify")

    def test_a_field_of_another_type(self):
        found = problems("double scale;", "uint64_t scale;")
        self.assertRegex(found, "(?s)abidiff.*gx_conversion")

    def test_a_field_in_the_middle(self):
        found = problems("    uint64_t free_bytes;", "    uint64_t more;\n    uint64_t free_bytes;")
        self.assertIn("field gx_memory_info free_bytes", found)

    def test_two_fields_swapped(self):
        grid, block = "    uint32_t grid[3];\n", "    uint32_t block[3];\n"
        self.assertIn("field gx_launch_config grid", problems(grid + block, block + grid))

    def test_a_field_past_the_end_of_an_array_element(self):
        self.assertIn("struct gx_value", problems("} gx_value;", "    uint64_t more;\n} gx_value;"))

    def test_a_changed_constant(self):
        self.assertIn("GX_ERROR_IO 10", problems("GX_ERROR_IO 10", "GX_ERROR_IO 14"))
