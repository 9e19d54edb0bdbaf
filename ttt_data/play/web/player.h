/* The player $name on $rules, at gamma $gamma, written by ttt_data. C99, with no allocation and no floats. */
#if defined(TTT_PLAYER_H) && TTT_PLAYER_H + 0 != $mark
#error "Two ttt_data players in one file. Include each in a .c file of its own, behind a function of yours."
#endif
#ifndef TTT_PLAYER_H
#define TTT_PLAYER_H $mark

#include <stdint.h>

#define TTT_POSITIONS $count
#define TTT_EVEN $even /* whether the moves that it makes in a position are equally likely */

/* Each unfinished position, in order: its cells as digits in base 3, with O = 0, empty = 1, X = 2. */
static const uint16_t ttt_codes[TTT_POSITIONS] = {
$codes
};

#if TTT_EVEN /* a bit for each of cells 0 to 7; that of cell 8 is the top bit of the code */
static const uint8_t ttt_moves[TTT_POSITIONS] = {
#else /* where the stretch of each of cells 0 to 7 ends, out of 32768 */
static const uint16_t ttt_moves[TTT_POSITIONS * 8L] = {
#endif
$moves
};

/* The place of a board in ttt_codes, or -1. */
static inline int ttt_find(const char *board) {
    int code = 0, power = 1, cells = 0, lead = 0, low = 0, high = TTT_POSITIONS - 1;
    for (; board && *board; board++) {
        int mark = 0;
        switch (*board) {
        case 'X': case 'x': mark = 1; break;
        case 'O': case 'o': mark = -1; break;
        case '.': case '-': case '_': case 'E': case 'e': case 'B': case 'b': break;
        case '/': case '|': case ',': case ' ': case '\t': case '\r': case '\n': continue;
        default: return -1;
        }
        if (++cells > 9) return -1;
        code += (mark + 1) * power;
        power *= 3;
        lead += mark;
    }
    if (cells < 9) return -1;
    if (lead < 0) code = 19682 - code; /* O began, so swap the marks */
    while (low <= high) {
        int middle = (low + high) / 2, found = ttt_codes[middle] & 0x7fff;
        if (found == code) return middle;
        if (found < code) low = middle + 1;
        else high = middle - 1;
    }
    return -1;
}

/* The cell to play, from 0 to 8, on a board such as "XX.OO...."; -1 if it is impossible or finished.
   With equal counts X moves. The low 15 bits of `random` choose among the moves. */
static inline int ttt_move(const char *board, unsigned random) {
    int place = ttt_find(board), cell = 0;
    unsigned long draw = random & 0x7fffu;
    if (place < 0) return -1;
#if TTT_EVEN
    unsigned flags = (unsigned)ttt_moves[place] | (unsigned)(ttt_codes[place] >> 15) << 8, count = 0;
    for (int each = 0; each < 9; each++) count += flags >> each & 1u;
    for (draw = draw * count >> 15; !(flags >> cell & 1u) || draw-- > 0;) cell++;
#else
    while (cell < 8 && draw >= ttt_moves[place * 8L + cell]) cell++;
#endif
    return cell;
}

#endif
