/* The player $name on $rules, at gamma $gamma, written by ttt_data.
   It is C99, with no allocation and no floats. Call ttt_move, at the end of this file. */

/* TTT_PLAYER_H is a checksum of the player, so that a second, different one can be noticed. */
#if defined(TTT_PLAYER_H) && TTT_PLAYER_H + 0 != $checksum
#error "Two ttt_data players in one file. Include each in a .c file of its own, behind a function of yours."
#endif
#ifndef TTT_PLAYER_H
#define TTT_PLAYER_H $checksum

#include <stdint.h>

#define TTT_POSITIONS $position_count
#define TTT_EVEN $is_even /* whether the moves that it makes in a position are equally likely */

/* The code of each unfinished position, in ascending order, in the low 15 bits. A code has the
   cells as digits in base 3, with cell 0 lowest, and with O = 0, empty = 1 and X = 2. */
static const uint16_t ttt_codes[TTT_POSITIONS] = {
$codes
};

#if TTT_EVEN
/* For each position, one bit for each of cells 0 to 7, which is set if the player may move there.
   The bit of cell 8 is the top bit of the position's entry in ttt_codes. */
static const uint8_t ttt_moves[TTT_POSITIONS] = {
#else
/* For each position, the cumulative probabilities of cells 0 to 7, out of 32768.
   Cell 8 has the rest. */
static const uint16_t ttt_moves[TTT_POSITIONS * 8L] = {
#endif
$moves
};

/* Return the index of a board in ttt_codes, or -1 if it is not there. */
static inline int ttt_find(const char *board) {
    const int cell_count = 9;
    const int largest_code = 19682; /* 3 to the power 9, minus 1 */
    const int code_bits = 0x7fff;

    /* Turn the text into a code. */
    int code = 0;
    int place_value = 1;
    int cells_read = 0;
    int lead_of_x = 0;
    for (; board && *board; board++) {
        int mark;
        switch (*board) {
        case 'X': case 'x':
            mark = 1;
            break;
        case 'O': case 'o':
            mark = -1;
            break;
        case '.': case '-': case '_': case 'E': case 'e': case 'B': case 'b':
            mark = 0;
            break;
        case '/': case '|': case ',': case ' ': case '\t': case '\r': case '\n':
            continue; /* a separator, and not a cell */
        default:
            return -1;
        }

        cells_read++;
        if (cells_read > cell_count) {
            return -1;
        }
        code += (mark + 1) * place_value;
        place_value *= 3;
        lead_of_x += mark;
    }
    if (cells_read < cell_count) {
        return -1;
    }
    if (lead_of_x < 0) {
        code = largest_code - code; /* O began, and this swaps the marks */
    }

    /* Look the code up by binary search. */
    int low = 0;
    int high = TTT_POSITIONS - 1;
    while (low <= high) {
        int middle = (low + high) / 2;
        int middle_code = ttt_codes[middle] & code_bits;
        if (middle_code == code) {
            return middle;
        }
        if (middle_code < code) {
            low = middle + 1;
        } else {
            high = middle - 1;
        }
    }
    return -1;
}

/* Return the cell to play, from 0 to 8, on a board such as "XX.OO....".
   Return -1 if the board is impossible or finished. With equal counts X moves.
   The low 15 bits of `random` choose among the moves. */
static inline int ttt_move(const char *board, unsigned random) {
    const int last_cell = 8;
    const unsigned long draw = random & 0x7fffu; /* from 0 to 32767 */
    const int position = ttt_find(board);
    if (position < 0) {
        return -1;
    }

#if TTT_EVEN
    /* List the cells whose bits are set. */
    const unsigned last_cell_bit = (unsigned)(ttt_codes[position] >> 15);
    const unsigned move_bits = (unsigned)ttt_moves[position] | (last_cell_bit << last_cell);
    int moves[9] = {0};
    unsigned move_count = 0;
    for (int cell = 0; cell <= last_cell; cell++) {
        if ((move_bits >> cell) & 1u) {
            moves[move_count] = cell;
            move_count++;
        }
    }

    /* Give each of them an equal share of the draws. */
    return moves[draw * move_count / 32768u];
#else
    /* Choose the first cell whose cumulative probability is above the draw. */
    for (int cell = 0; cell < last_cell; cell++) {
        if (draw < ttt_moves[position * 8L + cell]) {
            return cell;
        }
    }
    return last_cell;
#endif
}

#endif
