[ -e out-of-order ] && exit 1
echo "{\"$1\": $2}"
