"""The command writes its files, and --check notices when they are stale."""

import contextlib
import io
import shutil
import tempfile
import unittest
from pathlib import Path

from gxgen import cli


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.header = self.root / cli.HEADER
        shutil.copytree((cli.ROOT / cli.HEADER).parent, self.header.parent)
        self.errors = self.enterContext(contextlib.redirect_stderr(io.StringIO()))
        self.enterContext(contextlib.redirect_stdout(io.StringIO()))

    def add_to_header(self, line: str) -> None:
        text = self.header.read_text(encoding="utf-8")
        self.header.write_text(f"{line}\n{text}", encoding="utf-8")

    def test_the_committed_files_are_current(self) -> None:
        self.assertEqual(cli.main(["--check"]), 0, self.errors.getvalue())

    def test_check_fails_until_a_change_is_written(self) -> None:
        self.assertEqual(cli.main([], self.root), 0)
        self.add_to_header("#define GX_NEW 1")
        self.assertEqual(cli.main(["--check"], self.root), 1)
        self.assertIn("Gx.Raw.pas is out of date", self.errors.getvalue())
        self.assertEqual(cli.main([], self.root), 0)
        self.assertEqual(cli.main(["--check"], self.root), 0)

    def test_a_bad_header_writes_nothing(self) -> None:
        self.add_to_header("int stray;")
        self.assertEqual(cli.main([], self.root), 2)
        self.assertIn("gx.h: line 1", self.errors.getvalue())
        self.assertFalse((self.root / "bindings").exists())

    def test_an_error_in_a_part_names_the_part(self) -> None:
        (self.header.parent / "c/graphs.h").write_text("\n\nint stray;\n", encoding="utf-8")
        self.assertEqual(cli.main([], self.root), 2)
        self.assertIn("line 3 of c/graphs.h", self.errors.getvalue())
