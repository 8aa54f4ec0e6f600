# What both clients share. Each prints one line for every answer that it gets: a label and the status.
BODY="$STAGE/$SESSION.body"

# A host that is away is waited for.
call() {
  label=$1
  shift
  until status=$(curl --silent --noproxy '*' --output "$BODY" --write-out '%{http_code}' "$@"); do sleep 0.1; done
  echo "$label $status"
}

post() {
  call "$1" --header 'content-type: application/json' --data "$3" "$URL$2"
}

report() {
  post "$1" /done "{\"session_id\": \"$SESSION\", \"action\": \"$1\"$2}"
}

poll() {
  call next "$URL/next?session_id=$SESSION&wait=$1"
}

# Sets $action and $message.
await_instruction() {
  status=204
  while [ "$status" = 204 ]; do poll 600 > /dev/null; done
  action=$(sed 's/.*"action":"\([^"]*\)".*/\1/' "$BODY")
  message=$(sed -n 's/.*"message":"\([^"]*\)".*/\1/p' "$BODY")
  echo "told $action: $message"
}
