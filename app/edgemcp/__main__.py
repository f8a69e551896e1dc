"""`python -m edgemcp`."""

from edgemcp.cli.main import main

raise SystemExit(main())
