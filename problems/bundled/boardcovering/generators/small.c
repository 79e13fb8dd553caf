/* Prints a small random test, for the search: small SIZE SEED. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3) return 1;
    int n = atoi(argv[1]), a, b, c;
    srand48(atol(argv[2]));
    do {
        a = 1 + lrand48() % (n * n);
        b = 1 + lrand48() % (n * n);
        c = 1 + lrand48() % (n * n);
    } while (a == b || a == c || b == c);
    printf("%d %d %d %d\n", n, a, b, c);
}
