SESSION=worker-1
. "$(dirname "$0")/client.sh"

request() {
  echo "Please review." > "docs/review-request-2030-01-01$1.md"
  report request ", \"artifact\": \"docs/review-request-2030-01-01$1.md\", \"message\": \"request $1\""
}

post register /register '{"role": "worker", "session_id": "worker-1"}'
post register /register '{"role": "reviewer", "session_id": "worker-1"}'
poll 0
call gate --request POST "$URL/gate"
mkdir -p docs
echo buggy > work.txt
report verify
report fix
report request
report request ', "artifact": "docs/missing.md"'
request a

while await_instruction; do
  case $action in
    fix) echo fixed > work.txt && report fix ;;
    request) request b ;;
    implement) echo more > more.txt && request c && exit ;;
    *) exit 1 ;;
  esac
done
