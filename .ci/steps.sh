# What `run` and `release` share. It is for `source`.

# Each build runs once and is never debugged.
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_BUILD_OVERRIDE_DEBUG=false

step() {
    printf '\n=== %s (at %d s)\n' "$*" "$SECONDS"
    "$@"
}
