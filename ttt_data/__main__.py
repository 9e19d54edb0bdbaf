"""Make `python -m ttt_data` do the same as the `ttt` command."""

from ttt_data.cli import main

if __name__ == "__main__":
    main()
