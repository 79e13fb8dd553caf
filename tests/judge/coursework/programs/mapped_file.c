#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void) {
    int file = open("table.bin", O_CREAT | O_RDWR, 0600);
    ftruncate(file, 1 << 20);
    unlink("table.bin");
    char *table = mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    strcpy(table + 5000, "still here");
    usleep(30000);
    puts(table + 5000);
}
