// Übung 1, as an old book writes it
#include <ctype.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

main() {
    char line[40];
    time_t day = 86400 * 365;
    setlocale(LC_ALL, "");
    system("cls");
    fgets(line, sizeof line, stdin);
    strftime(line, sizeof line, "%A %d %B %Y", gmtime(&day));
    printf("%s %c %.4f\n", line, toupper('q'), hypot(1, sqrt(2)));
    system("pause");
    return 0;
}
