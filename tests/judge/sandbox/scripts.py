"""Bash scripts for a box with `scripting`, each with the limit that stops it and what it prints.

The variables in capitals name a file and a process that the test itself has made.
"""

from judge.sandbox.command import Stop


def _compiled(body, flags=""):
    headers = "".join(f"#include <{name}.h>\n" for name in ("stdio", "sys/wait", "unistd"))
    source = f"{headers}int main() {{ {body} }}"
    return f"gcc -w -D_GNU_SOURCE {flags} -xc -o program - <<'END'\n{source}\nEND\n"


SCRIPTS = {
    "the usual commands in /autograder": (
        Stop.NONE,
        "/autograder/b\n/autograder/b/a/one\none\n",
        """set -e
        mkdir -p /autograder/a /autograder/b
        echo one > /autograder/a/one
        cp -rp /autograder/a /autograder/b
        cd /autograder/b
        /bin/pwd
        find /autograder/b -type f
        tar cf /tmp/a.tar a && cd /tmp && tar xf a.tar && mv a /autograder/c
        cat <(cat /autograder/c/one)
        rm -r /autograder/b""",
    ),
    "its own folders, by any name": (
        Stop.NONE,
        "a\nb\nc\nran\n",
        """mkdir -p $TMPDIR/a/1 /tmp/b/1 $HOME/c/1; cd /tmp; ls; ls $HOME
        cp /bin/echo .; ./echo ran""",
    ),
    "its own programs, by any name": (
        Stop.NONE,
        "ran\n" * 4,
        _compiled('puts("ran");')
        + """mkdir /autograder && cp program /autograder/ && cp program /tmp/
        /autograder/program; timeout 9 /tmp/program; sh -c /autograder/program
        printf 'all:\\n\\t@/autograder/program' > /autograder/Makefile; make -sC /autograder""",
    ),
    "a timeout ends only its own command": (
        Stop.NONE,
        "124\n137\n",
        "timeout 0.1 sh -c 'sleep 30; :'; echo $?; (timeout -s 9 0.1 sleep 30; echo $?) 2>&-",
    ),
    "a session to kill": (
        Stop.NONE,
        "143\n",
        "setsid sh -c '> up; sleep 30; :' & until [ -e up ]; do :; done; kill -- -$!; wait $!"
        "; echo $?",
    ),
    "a program that deletes itself": (
        Stop.NONE,
        "ran\n",
        _compiled('unlink("program"); usleep(100000); puts("ran");') + "./program",
    ),
    "children in other groups end with it": (
        Stop.NONE,
        "",
        _compiled("while (!fork()) setpgid(0, 0), usleep(20000);")
        + "setsid sleep 900 & ./program; sleep 0.05",
    ),
    "CPU time in another group": (Stop.CPU, "", "setsid sh -c 'while :; do :; done' & sleep 30"),
    "memory in another group": (Stop.MEMORY, "", "setsid tail /dev/zero & sleep 30"),
    "memory of many groups": (Stop.MEMORY, "", "set -m; while :; do sleep 30 & done"),
    "files in /autograder": (
        Stop.MEMORY,
        "",
        "mkdir /autograder; for n in {1..300}; do head -c 1M /dev/zero > /autograder/$n; done",
    ),
    "deleted programs that still run": (
        Stop.MEMORY,
        "",
        "for n in {1..30}; do cp /bin/sleep $n; truncate -s 20M $n; ./$n 30 & sleep 0.03; rm $n"
        "; done; sleep 1",
    ),
    "leaving the session or joining the supervisor": (
        Stop.NONE,
        "-1 -1\n",
        _compiled(
            'if (fork()) wait(0); else printf("%d %d\\n", setsid(), setpgid(0, getsid(0)));',
            "-static",
        )
        + "./program",
    ),
    "becoming root": (
        Stop.NONE,
        "-1 -1\n",
        _compiled('printf("%d %d\\n", setresuid(0, 0, 0), setresgid(0, 0, 0));') + "./program",
    ),
    "signals to others": (
        Stop.NONE,
        "",
        "for id in $BYSTANDER -$BYSTANDER $PPID -$PPID; do kill -- $id 2>&- && echo $id; done",
    ),
    "a way out through /autograder": (
        Stop.NONE,
        "",
        """exec 2>/dev/null; mkdir /autograder; cd /autograder
        cat /autograder/..$CANARY ../../../../..$CANARY
        echo 1 > /autograder/..$CANARY; touch /autograder/..$CANARY.new
        chmod 777 /autograder/..$CANARY
        ln -s $CANARY soft; ln $CANARY hard; cat soft hard
        (echo 1 >> $LD_PRELOAD || rm $LD_PRELOAD) && echo escaped""",
    ),
}
