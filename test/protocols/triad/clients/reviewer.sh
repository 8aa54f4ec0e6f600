SESSION=reviewer-1
. "$(dirname "$0")/client.sh"
export GIT_AUTHOR_NAME=Reviewer GIT_AUTHOR_EMAIL=reviewer@example.com
export GIT_COMMITTER_NAME=Reviewer GIT_COMMITTER_EMAIL=reviewer@example.com

commit() {
  triad exec --session $SESSION -- git add --all
  triad exec --session $SESSION -- git commit --quiet "$@"
}

verify() {
  commit --message "wip: review snapshot 2030-01-01$1"
  post snapshot /snapshot "{\"sha\": \"$(git rev-parse HEAD)\"}"
  report close
  report verify
}

result() {
  touch "$STAGE/told-result"
  until [ -e "$STAGE/cue-result" ]; do sleep 0.1; done
  if grep --quiet buggy work.txt; then must_fix=true; else must_fix=false; fi
  echo "must_fix: $must_fix" > "docs/review-2030-01-01$1.md"
  report result ", \"artifact\": \"docs/review-2030-01-01$1.md\""
  report result ", \"artifact\": \"docs/review-2030-01-01$1.md\", \"must_fix\": $must_fix, \"message\": \"review $1\""
}

close() {
  commit --amend --message "Work up to $1"
  echo "Do more." > "docs/implement-request-2030-01-01$1.md"
  commit --message "Next task after $1"
  report close ", \"artifact\": \"docs/implement-request-2030-01-01$1.md\", \"message\": \"close $1\""
}

post register /register '{"role": "reviewer", "session_id": "reviewer-1"}'
set -- none a b c
while await_instruction; do
  case $action in
    verify) shift && verify "$1" ;;
    result) result "$1" ;;
    close) close "$1" && [ "$1" = c ] && exit ;;
    *) exit 1 ;;
  esac
done
