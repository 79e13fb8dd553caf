# Goes by the name of each command that an autograder expects to find, and that cannot work here as
# it does on Gradescope. tools.py puts PYTHON, JAVA_HOME and MEMORY_MIB above this.
case ${0##*/} in
python*)
    [ "$1 $2" != "-m pip" ] || exit 0
    [ "$1 $2" = "-m venv" ] || exec "$PYTHON" "$@"
    # The libraries are installed already, so a virtual environment needs only the names.
    shift 2
    for folder; do
        case $folder in -*) continue ;; esac
        mkdir -p "$folder/bin" || exit
        for name in python python3 pip pip3 "${0##*/}"; do cp "$0" "$folder/bin/$name"; done
        echo 'deactivate() { :; }' >"$folder/bin/activate"
    done
    ;;
# Left alone, the JVM sizes its heap by the machine's memory.
java) exec "$JAVA_HOME/bin/java" "-XX:MaxRAM=${MEMORY_MIB}m" -XX:-UsePerfData -Duser.home="$HOME" "$@" ;;
javac) exec "$JAVA_HOME/bin/javac" "-J-XX:MaxRAM=${MEMORY_MIB}m" -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 "$@" ;;
sudo | su | runuser)  # There is only one user.
    [ "${0##*/}" = sudo ] || needs_user=yes
    while [ $# -gt 0 ]; do
        case $1 in
        -c | -lc | --command) exec bash -c "$2" ;;
        -u | --user) needs_user= && shift ;;
        -g | -s | --group | --shell) shift ;;
        --) shift && break ;;
        -*) ;;
        *) [ "$needs_user" ] || break; needs_user= ;;
        esac
        shift
    done
    exec env "$@"
    ;;
ln)  # The sandbox allows no symbolic link, and most scripts do as well with a copy.
    case $1 in -*s*) ;; *) exec /bin/ln "$@" ;; esac
    while case $1 in -*) ;; *) false ;; esac; do shift; done
    [ $# -gt 1 ] || set -- "$1" .
    for link; do :; done
    [ -d "$link" ] && folder=$link || folder=$(dirname "$link")
    while [ $# -gt 1 ]; do
        case $1 in /*) cp -RLf "$1" "$link" ;; *) cp -RLf "$folder/$1" "$link" ;; esac || exit
        shift
    done
    ;;
nice)  # A process cannot change its priority.
    case $1 in -n) shift 2 ;; -*) shift ;; esac
    exec "$@"
    ;;
git)
    case " $* " in *" clone "* | *" pull "* | *" fetch "*) ;; *) exec /usr/bin/git "$@" ;; esac
    echo "git: there is no network" >&2
    exit 1
    ;;
@DOWNLOADERS@)
    echo "${0##*/}: there is no network" >&2
    exit 1
    ;;
esac
# The rest install or administer, and do nothing.
