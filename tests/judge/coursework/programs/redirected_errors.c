#include <stdio.h>

int main(void) {
    char line[60];
    freopen("errors.log", "w", stderr);
    fopen("missing.txt", "r");
    perror("missing.txt");
    freopen("/dev/null", "w", stderr);
    freopen("errors.log", "r", stdin);
    fputs(fgets(line, sizeof line, stdin), stdout);
}
