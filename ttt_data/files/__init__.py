"""Read users' files of moves, check them, and turn them into the standard dataset.

Start with `reader.py`, which runs these steps:

1. `open_file.py` gets the text out of a file, whatever its format.
2. `choose_table.py` lists the candidates, and takes the one whose top rows fit best. A candidate is
   a sheet and a separator (`split_text.py`), the rows below its header (`table_sample.py`), and a
   guess at each column's role (`guess_columns.py`). The user's options, in `layout.py`, overrule
   the guess.
3. `extract_moves.py` extracts the moves, with `read_game_rows.py` or `read_board_rows.py`. These
   parse the columns with `column_reader.py` and `parse_values.py`, and reject rows with
   `check_rows.py`. `saved_games.py` knows the extra columns of the games that we save ourselves.
4. If the file was not understood, `advice.py` changes the layout, runs step 3 on the top rows
   again, and advises the change that works.
"""
