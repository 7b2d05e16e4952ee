"""The parser reads the dialect, and refuses the rest."""

import re
import unittest

from gxgen import cli, pascal
from gxgen.model import Header, HeaderError, Parameter, Type
from gxgen.parser import parse, read_header


def parse_after_version(text: str) -> Header:
    return parse(f"#define GX_ABI_VERSION 1\n{text}\n")


def struct(fields: str) -> str:
    return f"typedef struct gx_s {{\n{fields}\n}} gx_s;"


class ParserTest(unittest.TestCase):
    def test_finds_every_export_of_the_real_header(self) -> None:
        text = read_header(cli.ROOT / cli.HEADER)
        header = parse(text)
        self.assertEqual(len(header.functions), len(re.findall(r"^GX_API\(\d", text, re.MULTILINE)))
        self.assertEqual(header.release_function("gx_host_memory").name, "gx_host_release")

    def test_every_function_of_the_real_header_has_its_contract(self) -> None:
        functions = parse(read_header(cli.ROOT / cli.HEADER)).functions
        self.assertEqual([name for name, function in functions.items() if not function.doc], [])

    def test_reads_a_function_and_its_comment(self) -> None:
        header = parse_after_version(
            "/** Two\n *  lines. */\nGX_API(1) const char* gx_f(const char* const* a,\n float* b);"
        )
        function = header.functions["gx_f"]
        self.assertEqual(function.doc, "Two lines.")
        self.assertTrue(function.result.is_text)
        self.assertEqual(
            function.parameters,
            (Parameter("a", Type("char", 2, is_const=True)), Parameter("b", Type("float", 1))),
        )

    def test_lays_out_a_struct(self) -> None:
        header = parse_after_version(struct("uint32_t a; /**< A. */\nfloat b[3];\nvoid* c;"))
        places = [(each.offset, each.size, each.doc) for each in header.structs["gx_s"].fields]
        self.assertEqual(places, [(0, 4, "A."), (4, 12, ""), (16, 8, "")])
        self.assertEqual(header.structs["gx_s"].size, 24)

    def test_refuses_what_it_does_not_know(self) -> None:
        cases = {
            "enum gx_e { A };": "line 2: this is not in the header's dialect: enum",
            "#pragma pack(1)": "dialect: #pragma",
            "#define GX_A 1 << 2": "dialect: #define GX_A",
            "#define GX_A 010": "dialect: #define GX_A",
            "#define GX_A 4294967295": "does not fit",
            "#define GX_ABI_VERSION 1": "declared twice",
            "typedef long gx_n;": "not a number of fixed width",
            "typedef struct gx_h_t* gx_h;": "gx_h has no function named",
            "int32_t gx_f(void);": "dialect: int32_t gx_f",
            "GX_API(2) int32_t gx_f(void);": "since version 2",
            "GX_API(1) int32_t gx_f(long a);": "'long' is not known",
            "GX_API(1) int32_t gx_f(unsigned int a);": "'unsigned int' is not known",
            "GX_API(1) int32_t gx_f(float a, ...);": "not a type followed by a name",
            "GX_API(1) int32_t gx_f(void*** a);": "more than two levels",
            "GX_API(1) int32_t gx_f(struct gx_t* a);": "never defined",
            struct("float a;") + "\nGX_API(1) int32_t gx_f(gx_s s);": "through a pointer",
            struct("float a;\ndouble b;"): "line 4: padding comes before 'b'",
            struct("double a;\nfloat b;"): "ends in padding",
            struct("uint32_t a : 1;"): "line 3: this is not",
            struct("void* a[2];"): "must hold numbers",
        }
        for text, message in cases.items():
            with self.subTest(text), self.assertRaisesRegex(HeaderError, re.escape(message)):
                parse_after_version(text)

    def test_refuses_names_that_pascal_cannot_tell_apart(self) -> None:
        header = parse_after_version("#define GX_F 1\nGX_API(1) int32_t gx_f(void);")
        with self.assertRaisesRegex(HeaderError, "GX_F and gx_f"):
            pascal.unit(header)
