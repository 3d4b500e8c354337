# shellcheck shell=sh
# replayed_deaths TRACE BACKEND id|bytes: prints "FRAME ID" or "FRAME BYTES" for each death in a replay, sorted.
# ID counts the `new` lines. Objects from before the recording are left out.
replayed_deaths() {
    exits 0 poolbench replay "$1" --backend "$2" --events
    awk -v known_by="$3" '
        NR == FNR {
            frame_of[FNR ":"] = frame + 0
            frame += $1 == "drain"
            if ($1 == "class") bytes_of_class[$2] = $3
            if (NF >= 3 && $(NF - 2) == "new") known[$(NF - 1)] = known_by == "id" ? ++made : bytes_of_class[$NF]
            next
        }
        { for (i = 2; i <= NF; ++i) if ($i in known) print frame_of[$1], known[$i] }' "$1" out | sort
}
