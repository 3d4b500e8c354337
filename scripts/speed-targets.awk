# The table of scripts/speed-targets. Each line is a kind of run, a backend, its rivals, and a row of poolbench speedup.
function number(text) { return text == "inf" ? 1e99 : text + 0 }
function digits(value) { return value >= 1e90 ? "∞" : sprintf("%.2f", value) }
function shown(key) { return digits(ratio[key]) "x" (key in low ? " (" digits(low[key]) " to " digits(high[key]) ")" : "") }
function row(title, backend, target, found, is_met) {
    print "| " title " | `" backend "` | " target " | " found " | " (found == "" ? "not measured" : is_met ? "met" : "missed") " |"
    missed += found != "" && !is_met
}
function at_least(title, kind, backend, rivals, name, metric, target,    key) {
    key = kind SUBSEP backend SUBSEP rivals SUBSEP name SUBSEP metric
    row(title, backend, target "x", key in ratio ? shown(key) : "", key in ratio && ratio[key] >= target)
}
function worst(group) { return group in slowest ? shown(slowest[group]) ", on `" slowest_name[group] "`" : "" }

{
    name = $4 ($5 == "" ? "" : " [" $5 "]")
    key = $1 SUBSEP $2 SUBSEP $3 SUBSEP name SUBSEP $6
    ratio[key] = number($7)
    if ($8 != "") { low[key] = number($8); high[key] = number($9) }
    if ($11 == "") next

    if ($6 == "frame_ns" && $3 != "vector_keep:mimalloc" && $1 != "creates") {
        group = $3 == "freelist" ? "freelist" : $2
        cases[group] += 1
        if (key in high && high[key] < 0.97) { losses[group] += 1; lost[group] = lost[group] " `" name "`" }
        if (!(group in slowest) || ratio[key] < ratio[slowest[group]]) { slowest[group] = key; slowest_name[group] = name }
    }
    if ($6 == "added_bytes" && $3 == "vector_keep:mimalloc") {
        inputs[$2] += 1
        share = $13 / (1.5 * $14 + 2 * 1048576)
        if (share > largest[$2]) {
            largest[$2] = share
            hungriest[$2] = sprintf("%.1f MB against %.1f, on `%s`", $13 / 1048576, $14 / 1048576, name)
        }
    }
}

END {
    print "| measure | backend | target | found (95%) | result |\n|---|---|---|---|---|"
    mean = "(geometric mean)"
    title = "object time a frame from C++, geometric mean of the untuned inputs"
    at_least(title, "untuned", "slab", "ordinary", mean, "frame_ns", 1.3)
    at_least(title, "untuned", "vector_heap", "vector", mean, "frame_ns", 1.3)
    at_least("the same against `freelist`", "untuned", "slab", "freelist", mean, "frame_ns", 1.1)
    row("the worst of those", "slab", "0.9x", worst("freelist"), ratio[slowest["freelist"]] >= 0.9)
    at_least("time above the floor, median of the untuned inputs", "untuned", "slab", "ordinary", "(median)", "frame_above_floor", 2.5)
    at_least("drain, geometric mean of the untuned inputs", "untuned", "slab", "ordinary", mean, "drain_ns", 2)
    at_least("creates a second from C++, with a destructor", "creates", "slab", "ordinary", mean, "creates_per_s", 2.5)
    split("slab vector_heap", backends, " ")
    for (i = 1; i in backends; ++i) {
        backend = backends[i]
        row("cases whose interval is wholly under 0.97x", backend, "none",
            (losses[backend] + 0) " of " cases[backend] lost[backend] "; the worst is " worst(backend), !losses[backend])
    }
    for (i = 1; i in backends; ++i) {
        backend = backends[i]
        row("added memory against `vector_keep` on mimalloc", backend, "at most 1.5x plus 2 MB",
            "the closest of " inputs[backend] " is " hungriest[backend], largest[backend] <= 1)
    }
    exit missed > 0
}
