#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    char first[] = "/tmp/notesXXXXXX", folder[] = "/tmp/folderXXXXXX", second[L_tmpnam], line[20];
    struct stat status;
    FILE *file = fdopen(mkstemp(first), "w");
    fputs("kept\n", file);
    fclose(file);
    printf("%d\n", rename(first, tmpnam(second)));
    stat(second, &status);
    printf("%ld %o %s", (long)status.st_size, status.st_mode, fgets(line, 20, fopen(second, "r")));
    printf("%d\n", remove(second));
    printf("%d %d\n", access(first, F_OK), access(second, F_OK));
    printf("%d\n", rmdir(mkdtemp(folder)));
}
