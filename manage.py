#!/usr/bin/env python
from minesweeper_site.cli import main

if __name__ == "__main__":
    main()
