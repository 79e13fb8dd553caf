// Grows a spanning tree breadth first, then moves each piece to its parent, the last found first.
#include <iostream>
#include <string>
#include <vector>

struct Visit {
    int row, column, parent;
};

int main() {
    int n;
    char piece;
    std::cin >> n >> piece;
    std::vector<std::string> site(n);
    std::vector<Visit> tree;
    size_t pieces = 0;
    for (int row = 0; row < n; row++) {
        std::cin >> site[row];
        for (int column = 0; column < n; column++)
            if (site[row][column] == piece && pieces++ == 0) {
                tree.push_back({row, column, -1});
                site[row][column] = '.';
            }
    }

    int reach = piece == 'N' || piece == 'K' ? 1 : n;
    for (size_t i = 0; i < tree.size(); i++)
        for (int down = -2; down <= 2; down++)
            for (int right = -2; right <= 2; right++) {
                int length = down * down + right * right;
                bool straight = length == 1 && piece != 'B', diagonal = length == 2 && piece != 'R';
                if (piece == 'N' ? length != 5 : !straight && !diagonal) continue;
                for (int distance = 1; distance <= reach; distance++) {
                    int row = tree[i].row + down * distance, column = tree[i].column + right * distance;
                    if (row < 0 || row >= n || column < 0 || column >= n) break;
                    if (site[row][column] != piece) continue;
                    site[row][column] = '.';
                    tree.push_back({row, column, int(i)});
                }
            }

    std::cout << (tree.size() == pieces ? "YES\n" : "NO\n");
    if (tree.size() < pieces) return 0;
    for (size_t i = pieces - 1; i > 0; i--) {
        Visit from = tree[i], to = tree[from.parent];
        std::cout << from.row + 1 << ' ' << from.column + 1 << ' ' << to.row + 1 << ' ' << to.column + 1 << '\n';
    }
}
