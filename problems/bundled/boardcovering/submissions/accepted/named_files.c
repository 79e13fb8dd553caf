/* Reads SZA.IN and writes SZA.OUT, as in the original contest. */
#include <stdio.h>

enum { SIDE = 51 }; /* The largest board with a margin all round. */

static int number[SIDE * SIDE]; /* 0 in the margin and where a square is cut out. */
static int mate[SIDE * SIDE], visit[SIDE * SIDE];

static int augment(int cell, int round) {
    static const int steps[] = {-1, 1, -SIDE, SIDE};
    for (int i = 0; i < 4; i++) {
        int next = cell + steps[i];
        if (!number[next] || visit[next] == round) continue;
        visit[next] = round;
        if (mate[next] && !augment(mate[next], round)) continue;
        mate[next] = cell;
        return 1;
    }
    return 0;
}

int main(void) {
    FILE *in = fopen("SZA.IN", "r"), *out = fopen("SZA.OUT", "w");
    int n, a, b, c;
    if (!in || !out || fscanf(in, "%d %d %d %d", &n, &a, &b, &c) != 4) return 1;
    if (a % 2 + b % 2 + c % 2 != 2) {
        fputs("NIE\n", out);
        return 0;
    }
    for (int square = 1; square <= n * n; square++)
        if (square != a && square != b && square != c)
            number[((square - 1) / n + 1) * SIDE + (square - 1) % n + 1] = square;
    for (int cell = 0; cell < SIDE * SIDE; cell++)
        if (number[cell] % 2) augment(cell, cell);
    for (int cell = 0; cell < SIDE * SIDE; cell++)
        if (mate[cell]) fprintf(out, "%d %d\n", number[cell], number[mate[cell]]);
    return 0;
}
