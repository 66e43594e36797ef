"""`python -m holdsup`."""

import sys

from holdsup.cli import main

sys.exit(main())
