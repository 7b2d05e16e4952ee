"""The raw Pascal unit compiles, agrees with C, and reports why a library does not load."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from gxgen import cli
from gxgen.parser import parse, read_header

LOAD_PROGRAM = """
program Load;
{$MODE DELPHI}
uses Gx.Raw;
begin
  try
    GxLoad;
    WriteLn('Loaded ', gx_abi_version());
  except
    on Error: EGxLoadError do WriteLn(Error.Message);
  end;
end.
"""


def run(command: list[str | Path], environment: dict[str, str] | None = None) -> str:
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise AssertionError(f"{command[0]} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


@unittest.skipUnless(shutil.which("fpc") and shutil.which("cc"), "needs fpc and cc")
class PascalTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def compile(self, source: Path) -> Path:
        units = cli.ROOT / "bindings/pascal/src"
        run(["fpc", "-Sew", f"-Fu{units}", f"-FE{self.folder}", source])
        return self.folder / source.stem

    def load(self, library: Path | None = None) -> str:
        source = self.folder / "load.pas"
        source.write_text(LOAD_PROGRAM, encoding="utf-8")
        return run([self.compile(source)], {"GX_LIBRARY": str(library)} if library else {})

    def stand_in(self, version: int, without: str = "") -> Path:
        """Builds a library beside the program, all of whose functions return `version`."""
        names = parse(read_header(cli.ROOT / cli.HEADER)).functions
        bodies = [f"int {name}(void) {{ return {version}; }}" for name in names if name != without]
        source, library = self.folder / "stand_in.c", self.folder / "libgx.so.1"
        source.write_text("\n".join(bodies), encoding="utf-8")
        run(["cc", "-shared", "-fPIC", source, "-o", library])
        return library

    def test_sizes_and_offsets_are_as_in_c(self) -> None:
        self.assertEqual(run([self.compile(cli.ROOT / "tests/layout/layout.pas")]), "")

    def test_loads_a_newer_library_from_beside_the_program(self) -> None:
        self.stand_in(version=99)
        self.assertEqual(self.load(), "Loaded 99\n")

    def test_never_replaces_the_named_library_with_another(self) -> None:
        self.stand_in(version=99)
        self.assertIn("absent.so: ", self.load(self.folder / "absent.so"))

    def test_names_a_library_of_the_wrong_bitness(self) -> None:
        library = self.stand_in(version=99)
        library.write_bytes(b"\x7fELF\x01" + library.read_bytes()[5:])
        self.assertIn(f"{library}: wrong ELF class", self.load(library))

    def test_refuses_an_older_library(self) -> None:
        self.assertIn("has ABI version 0", self.load(self.stand_in(version=0)))

    def test_names_a_missing_function(self) -> None:
        self.assertIn("lacks gx_free", self.load(self.stand_in(version=99, without="gx_free")))
