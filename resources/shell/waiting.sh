# Prints what tells whether a shell on another machine is waiting for its terminal. Arguments: its pid and that terminal.
echo "mode $(stty -a <"$2" | tr '\n' ' ')"
read -r stat <"/proc/$1/stat" || exit 0
set -- ${stat##*) }
echo "group $6"
for file in $(grep -ls ") [^Z] [0-9]* $6 " /proc/[0-9]*/stat | head -n 50); do
  folder=${file%/stat}
  echo "process ${folder#/proc/} $(cat "$folder/comm")	$(tr '\0\n' '\t ' <"$folder/cmdline")"
  grep -Hs '' "$folder"/task/*/syscall "$folder"/task/*/wchan | head -n 400
  grep -Hs '^tfd:' "$folder"/fdinfo/* | head -n 400
  ls -l "$folder/fd" | sed -n "s|.* \([0-9]*\) -> |$folder/fd/\1:|p" | head -n 400
done
echo "machine $(uname -m)"
