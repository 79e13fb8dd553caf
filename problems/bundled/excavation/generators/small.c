/* Prints a small random test, for the search: small SIZE SEED. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3) return 1;
    int size = atoi(argv[1]);
    srand48(atol(argv[2]));
    char piece = "RQBNK"[lrand48() % 5];
    /* Most faults need only a few pieces, so half the sites have no more than four. */
    int squares = size * size;
    int pieces = 1 + lrand48() % (lrand48() % 2 && squares > 4 ? 4 : squares);
    printf("%d %c\n", size, piece);
    for (int left = squares; left > 0; left--) {
        int is_taken = lrand48() % left < pieces;
        pieces -= is_taken;
        putchar(is_taken ? piece : '.');
        if ((left - 1) % size == 0) putchar('\n');
    }
}
