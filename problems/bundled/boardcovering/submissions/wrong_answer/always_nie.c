#include <stdio.h>

int main(void) {
    puts("NIE");
    return 0;
}
