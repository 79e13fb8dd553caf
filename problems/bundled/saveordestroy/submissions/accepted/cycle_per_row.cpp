// Fills the rows from the top at two swaps a value. In each row, the map from a value's target
// column to its present column has a cycle; lifting those values first saves one swap.
#include <cstdio>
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

void fill_row(int row) {
    int start = row * n, column = 0;
    for (int i = 0; i < n; i++) column = cell_of[start + column] % n;  // Now it is on a cycle.
    std::vector<int> cycle;
    do {
        cycle.push_back(start + column);
        column = cell_of[start + column] % n;
    } while (start + column != cycle[0]);
    for (int value : cycle) move_to(value, start + cell_of[value] % n);
    for (int value : cycle) move_to(value, value);

    for (int value = start; value < start + n; value++) {
        move_to(value, cell_of[value] / n * n + value % n);
        move_to(value, value);
    }
}

int main() {
    n = read_number();
    value_at.resize(n * n);
    cell_of.resize(n * n);
    for (int cell = 0; cell < n * n; cell++) cell_of[value_at[cell] = read_number() - 1] = cell;
    for (int index = 1; index <= n; index++) labels.push_back(std::to_string(index) + ' ');
    for (int row = 0; row < n; row++) fill_row(row);
    std::printf("%d\n", swap_count);
    std::fwrite(swaps.data(), 1, swaps.size(), stdout);
}
