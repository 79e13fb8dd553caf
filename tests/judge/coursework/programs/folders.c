#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void say(int result) { puts(result ? strerror(errno) : "done"); }

int main(void) {
    struct dirent **names;
    say(mkdir("reports", 0755));
    say(mkdir("reports", 0755));
    say(chdir("reports"));
    fclose(fopen("may.txt", "w"));
    say(rename("may.txt", "../june.txt"));
    fclose(fopen("july.txt", "w"));
    say(chdir(".."));
    say(rmdir("reports"));
    say(remove("missing.txt"));
    say(rename("missing.txt", "other.txt"));
    say(rename("june.txt", "reports"));
    say(remove(""));
    for (int count = scandir(".", &names, NULL, alphasort); count--;) puts(names[count]->d_name);
}
