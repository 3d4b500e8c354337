# shellcheck shell=sh
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

# build_project SOURCE FOLDER OPTION...
build_project() {
    source=$1 folder=$2
    shift 2
    exits 0 cmake -S "$source" -B "$folder" "$@"
    exits 0 cmake --build "$folder" --parallel 2
}

# Commits the working tree to a new repository, whose URL it leaves in $url.
publish() {
    mkdir published
    (cd "$SOURCE_DIR" && cp -R CMakeLists.txt cmake strategies workloads harness scripts tests docs examples "$scratch/published")
    git -C published init -q -b main
    git -C published add .
    git -C published -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm Publish
    # shellcheck disable=SC2034
    url="file://$scratch/published"
}
