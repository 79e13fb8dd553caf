// A covering is a perfect matching between the odd and the even squares.
#include <cstdio>
#include <vector>

int n;
std::vector<int> partner, seen_in;
std::vector<bool> is_cut;

bool augment(int square, int round) {
    int column = (square - 1) % n;
    for (int next : {square - n, square + n, column ? square - 1 : 0, column < n - 1 ? square + 1 : 0}) {
        if (next < 1 || next > n * n || is_cut[next] || seen_in[next] == round) continue;
        seen_in[next] = round;
        if (!partner[next] || augment(partner[next], round)) {
            partner[next] = square;
            return true;
        }
    }
    return false;
}

int main() {
    int a, b, c;
    if (std::scanf("%d %d %d %d", &n, &a, &b, &c) != 4) return 1;
    partner.resize(n * n + 1);
    seen_in.resize(n * n + 1);
    is_cut.resize(n * n + 1);
    is_cut[a] = is_cut[b] = is_cut[c] = true;

    int dominoes = 0;
    for (int square = 1; square <= n * n; square += 2)
        if (!is_cut[square] && augment(square, square)) dominoes++;

    if (2 * dominoes < n * n - 3) {
        std::puts("NIE");
        return 0;
    }
    for (int square = 2; square <= n * n; square += 2)
        if (partner[square]) std::printf("%d %d\n", partner[square], square);
}
