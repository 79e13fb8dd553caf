/* Prints a small random test, for the search: small SIZE SEED. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3) return 1;
    int n = atoi(argv[1]), cells = n * n, grid[cells];
    srand48(atol(argv[2]));
    /* The sorted grid or a cyclic shift of it, which needs the most swaps; then some disorder. */
    int shift = lrand48() % 2 ? lrand48() % n : 0;
    for (int cell = 0; cell < cells; cell++)
        grid[cell] = (cell / n + shift) % n * n + (cell + shift) % n + 1;
    for (int swaps = lrand48() % (lrand48() % 2 ? 3 : 3 * cells); swaps > 0; swaps--) {
        int first = lrand48() % cells, second = lrand48() % cells, value = grid[first];
        grid[first] = grid[second];
        grid[second] = value;
    }
    printf("%d\n", n);
    for (int cell = 0; cell < cells; cell++) printf("%d%c", grid[cell], (cell + 1) % n ? ' ' : '\n');
}
