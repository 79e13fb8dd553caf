// The baseline for checking saveordestroy: what a jury would write with fscanf.
#include <stdio.h>

static int cells[1001][1001];

int main(int argc, char **argv) {
    FILE *input = fopen(argv[1], "r"), *output = fopen(argv[2], "r");
    int n, count, a, b, c, d;
    if (fscanf(input, "%d", &n) != 1) return 2;
    for (int i = 0; i < n * n; i++)
        if (fscanf(input, "%d", &cells[i / n + 1][i % n + 1]) != 1) return 2;
    if (fscanf(output, "%d", &count) != 1 || count < 0 || count > 2 * n * (n - 1)) return 1;
    while (count--) {
        if (fscanf(output, "%d %d %d %d", &a, &b, &c, &d) != 4) return 1;
        if (a < 1 || a > n || b < 1 || b > n || c < 1 || c > n || d < 1 || d > n) return 1;
        if (a != c && b != d) return 1;
        int moved = cells[a][b];
        cells[a][b] = cells[c][d];
        cells[c][d] = moved;
    }
    for (int i = 0; i < n * n; i++)
        if (cells[i / n + 1][i % n + 1] != i + 1) return 1;
    return fscanf(output, "%d", &a) != EOF;
}
