// Tries every way to lay the dominoes, which takes for ever on a large board that has none.
#include <cstdio>

int n;
bool taken[50 * 50];

bool cover(int square) {
    if (square > n * n) return true;
    if (taken[square]) return cover(square + 1);
    for (int step = 0; step < 2; step++) {
        int other = step ? square + n : square + 1;
        if (other > n * n || taken[other] || (!step && square % n == 0)) continue;
        taken[other] = true;
        if (cover(square + 1)) {
            std::printf("%d %d\n", square, other);
            return true;
        }
        taken[other] = false;
    }
    return false;
}

int main() {
    int a, b, c;
    if (std::scanf("%d %d %d %d", &n, &a, &b, &c) != 4) return 1;
    taken[a] = taken[b] = taken[c] = true;
    if (!cover(1)) std::puts("NIE");
}
