// Swaps cells that share neither a row nor a column.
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

int main() {
    n = read_number();
    value_at.resize(n * n);
    cell_of.resize(n * n);
    for (int cell = 0; cell < n * n; cell++) cell_of[value_at[cell] = read_number() - 1] = cell;
    for (int index = 1; index <= n; index++) labels.push_back(std::to_string(index) + ' ');
    for (int value = 0; value < n * n; value++) move_to(value, value);
    std::printf("%d\n", swap_count);
    std::fwrite(swaps.data(), 1, swaps.size(), stdout);
}
