"""Entry point of `python -m subcatdb`."""

from subcatdb.cli.main import main

if __name__ == "__main__":
    main()
