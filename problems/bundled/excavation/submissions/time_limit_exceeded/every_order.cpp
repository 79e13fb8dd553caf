// Tries every order in which the pieces could leave.
#include <cstdlib>
#include <iostream>
#include <vector>

char piece;
std::vector<int> rows, columns, gone, sources, targets;

bool can_move(int from, int to) {
    int down = std::abs(rows[from] - rows[to]), right = std::abs(columns[from] - columns[to]);
    if (piece == 'N') return down * right == 2;
    if (piece == 'K') return down <= 1 && right <= 1;
    return (piece != 'B' && down * right == 0) || (piece != 'R' && down == right);
}

bool solve(int left) {
    if (left == 1) return true;
    int count = rows.size();
    for (int from = 0; from < count; from++)
        for (int to = 0; to < count && !gone[from]; to++) {
            if (to == from || gone[to] || !can_move(from, to)) continue;
            gone[from] = true;
            if (solve(left - 1)) {
                sources.push_back(from);
                targets.push_back(to);
                return true;
            }
            gone[from] = false;
        }
    return false;
}

int main() {
    int n;
    std::cin >> n >> piece;
    for (int cell = 0; cell < n * n; cell++) {
        char square;
        std::cin >> square;
        if (square != piece) continue;
        rows.push_back(cell / n + 1);
        columns.push_back(cell % n + 1);
    }
    gone.resize(rows.size());
    std::cout << (solve(rows.size()) ? "YES\n" : "NO\n");
    for (int i = int(sources.size()) - 1; i >= 0; i--)
        std::cout << rows[sources[i]] << ' ' << columns[sources[i]] << ' ' << rows[targets[i]] << ' '
                  << columns[targets[i]] << '\n';
}
