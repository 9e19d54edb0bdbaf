"""Read users' files of moves, check them, and turn them into the standard dataset.

Start with `reader.py`, which runs these steps:

1. `open_file.py` gets the text out of a file, whatever its format.
2. `choose_table.py` tries each sheet and each separator. For each try, `split_text.py` makes a
   table, `find_header.py` makes a `table_sample.py` of its top rows, and `guess_columns.py`
   guesses which column plays which role. The user's options, in `layout.py`, overrule the guess.
3. `extract_moves.py` extracts the moves, with `read_game_rows.py` or `read_board_rows.py`. These
   parse the columns with `column_reader.py` and `parse_values.py`, and reject rows with
   `check_rows.py`. `saved_games.py` knows the extra columns of the games that we save ourselves.
4. If the file was not understood, `advice.py` looks for an option that would help, and
   `unused_columns.py` for a column that was overlooked.
"""
