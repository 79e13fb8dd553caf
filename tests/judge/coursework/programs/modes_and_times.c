#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

static void show(const char *name) {
    struct stat status;
    stat(name, &status);
    printf("%o %ld %d\n", status.st_mode, (long)status.st_size, (int)status.st_nlink);
}

int main(void) {
    struct stat status;
    umask(027);
    int file = open("log.txt", O_CREAT | O_WRONLY, 0666);
    write(file, "0123456789", 10);
    show("log.txt");
    fchmod(file, 0604);
    truncate("log.txt", 4);
    link("log.txt", "same.txt");
    show("same.txt");
    chmod("log.txt", 0444);
    utime("log.txt", &(struct utimbuf){1000, 2000});
    stat("log.txt", &status);
    printf("%o %ld\n", status.st_mode, (long)status.st_mtime);
}
