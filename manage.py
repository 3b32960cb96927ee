#!/usr/bin/env python
from crosshoc_site.cli import main

if __name__ == "__main__":
    main()
