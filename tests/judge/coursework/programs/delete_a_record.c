// Datensätze: copy all but one, then put the copy in the file's place
#include <stdio.h>

struct item { char name[20]; int price; };

int main(void) {
    struct item item;
    FILE *stock = fopen("stock.dat", "wb+"), *copy = fopen("copy.dat", "wb");
    scanf("%*d");
    while (scanf("%19s %d", item.name, &item.price) == 2) fwrite(&item, sizeof item, 1, stock);
    fseek(stock, 0, SEEK_SET);
    while (fread(&item, sizeof item, 1, stock))
        if (item.price > 70) fwrite(&item, sizeof item, 1, copy);
    fclose(stock);
    fclose(copy);
    if (remove("stock.dat") || rename("copy.dat", "stock.dat")) return 1;
    printf("%d\n", fopen("copy.dat", "rb") == NULL);
    for (stock = fopen("stock.dat", "rb"); fread(&item, sizeof item, 1, stock);) puts(item.name);
}
