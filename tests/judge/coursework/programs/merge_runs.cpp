#include <cstdio>

int main() {
    std::FILE *runs[60];
    long total = 0;
    for (int i = 0; i < 60; i++) std::fprintf(runs[i] = std::tmpfile(), "%d", i * i);
    for (int value; auto run : runs) {
        std::rewind(run);
        total += std::fscanf(run, "%d", &value) * value;
        std::fclose(run);
    }
    std::printf("%ld\n", total);
}
