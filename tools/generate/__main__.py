"""Run as `python3 tools/generate`. Test with `python3 -m unittest discover -s tools/generate`."""

import sys

from gxgen.cli import main

sys.exit(main())
