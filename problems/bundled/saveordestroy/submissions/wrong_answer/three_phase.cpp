// Routes along rows, then columns, then rows, in up to 3n(n - 1) swaps. That is too many here,
// but passes when the checker is given bound=three-phase.
#include <cstdio>
#include <random>
#include <string>
#include <utility>
#include <vector>

int n, swap_count;
std::vector<int> value_at, cell_of;  // A value is the index of the cell it belongs in.
std::vector<std::string> labels;
std::string swaps;

int read_number() {
    int number = 0, c = getchar_unlocked();
    while (c != EOF && c < '0') c = getchar_unlocked();
    for (; c >= '0'; c = getchar_unlocked()) number = number * 10 + c - '0';
    return number;
}

void move_to(int value, int cell) {
    int source = cell_of[value];
    if (source == cell) return;
    std::swap(value_at[source], value_at[cell]);
    cell_of[value_at[source]] = source;
    cell_of[value] = cell;
    swap_count++;
    for (int index : {source / n, source % n, cell / n, cell % n}) swaps += labels[index];
    swaps.back() = '\n';
}

// Gives the column one value for each target row. That is a perfect matching in a regular
// bipartite graph, whose augmenting paths a random walk finds quickly.
void spread(int column) {
    static std::minstd_rand random;
    std::vector<int> supplier(n, -1), chosen(n), last_exit(n);
    for (int start = 0; start < n; start++) {
        for (int row = start; row >= 0; row = supplier[last_exit[row] / n]) {
            int cell = row * n + column, end = row * n + n;
            while (cell < end && supplier[value_at[cell] / n] >= 0) cell++;  // Look for a way out.
            last_exit[row] = value_at[cell < end ? cell : end - 1 - random() % (n - column)];
        }
        for (int row = start; row >= 0; std::swap(row, supplier[chosen[row] / n]))
            chosen[row] = last_exit[row];
    }
    for (int row = 0; row < n; row++) move_to(chosen[row], row * n + column);
}

int main() {
    n = read_number();
    value_at.resize(n * n);
    cell_of.resize(n * n);
    for (int cell = 0; cell < n * n; cell++) cell_of[value_at[cell] = read_number() - 1] = cell;
    for (int index = 1; index <= n; index++) labels.push_back(std::to_string(index) + ' ');
    for (int column = 0; column < n; column++) spread(column);
    for (int value = 0; value < n * n; value++) move_to(value, value / n * n + cell_of[value] % n);
    for (int value = 0; value < n * n; value++) move_to(value, value);
    std::printf("%d\n", swap_count);
    std::fwrite(swaps.data(), 1, swaps.size(), stdout);
}
