import sys

from splitter.cli import main

sys.exit(main())
