# Does what a page of the manual says, in the current shell. It is for `source`.
#
# An `sh` block is run. A `rust` or `python` block is written to the file that its first line names. Each command of
# a `console` block must end with the status shown, and print the lines shown, among any others.

follow() {
    local line language= block=
    while IFS= read -r line <&3; do
        if [[ $line != '```'* ]]; then
            block+=$line$'\n'
        elif [ -z "$language" ]; then
            language=${line#'```'} block=
        else
            "follow_$language" "${block%$'\n'}"
            language=
        fi
    done 3<"$1"
}

follow_sh() {
    eval "$1"
}

follow_rust() {
    local comment=${1%%$'\n'*}
    local file=${comment#* }
    mkdir -p "$(dirname "$file")"
    printf '%s\n' "$1" >"$file"
}

follow_python() {
    follow_rust "$1"
}

follow_console() {
    local line command= output= status=0 expected=0
    # The last command is there only to end the one before.
    while IFS= read -r line <&4; do
        case $line in
        '$ '*)
            [ "$status" = "$expected" ] || differs "ended with $status, and not $expected"
            command=${line#'$ '} status=0 expected=0
            output=$(eval "$command" 2>&1) || status=$?
            ;;
        '? '*) expected=${line#'? '} ;;
        ...) ;;
        *) grep -qxF -- "$line" <<<"$output" || differs "did not print: $line" ;;
        esac
    done 4<<<"$1"$'\n$ true'
}

differs() {
    printf '%s\n\n`%s` %s\n' "$output" "$command" "$1" >&2
    exit 1
}
