/* Lösung: numbers go through a temporary file */
#include <stdio.h>

int main(void) {
    FILE *file = tmpfile();
    char name[20];
    int count, price, total = 0;
    scanf("%d", &count);
    while (scanf("%19s %d", name, &price) == 2) fwrite(&price, sizeof price, 1, file);
    rewind(file);
    while (fread(&price, sizeof price, 1, file)) total += price;
    printf("%d %.2f\n", total, (double)total / count);
    return fclose(file);
}
