# usage: sh main.sh bot.jar
# Keeps standard output for the moves, which Java cannot do from inside. What the virtual machine, a
# library or a child prints goes to standard error.
exec java -Dmoves=/dev/fd/3 -jar "$@" 3>&1 >&2
