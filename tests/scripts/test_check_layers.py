import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "scripts/check_layers.py"


def problems_in(files):
    with tempfile.TemporaryDirectory() as folder:
        for name, included in files.items():
            file = Path(folder, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f'#include "{included}"\n')
        result = subprocess.run(
            [sys.executable, SCRIPT, folder], capture_output=True, text=True, check=False
        )
    assert (result.returncode == 0) == (result.stderr == "")
    return result.stderr


class CheckLayersTest(unittest.TestCase):
    def test_includes_that_go_down_pass(self):
        self.assertEqual(problems_in({"driver/a.hpp": "base/b.hpp", "base/b.hpp": "cuda.h"}), "")

    def test_an_include_that_goes_up_is_named(self):
        problems = problems_in({"base/b.hpp": "driver/a.hpp", "driver/a.hpp": "cuda.h"})
        self.assertIn("base/b.hpp includes driver/a.hpp", problems)

    def test_a_circle_within_a_layer_is_named(self):
        problems = problems_in({"base/a.hpp": "base/b.hpp", "base/b.hpp": "base/a.hpp"})
        self.assertIn("include each other", problems)

    def test_a_folder_that_is_not_listed_is_named(self):
        self.assertIn("none of the layers", problems_in({"other/a.hpp": "cuda.h"}))
