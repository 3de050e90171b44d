# One row of commands.sh, from a command's usage and its log.
function larger(a, b) { return a > b ? a : b }
function smaller(a, b) { return a < b ? a : b }
function cell(format, value) { return value > 0 ? sprintf(format, value) : "-" }

FILENAME == "used" { seconds = $1; memory = $3 }
/device: gpu/ { gpu = 1 }
/copy [0-9]+: [0-9]+ iterations/ { iterations += $6 }
/ at work / { own = $9 }
/ updates in / { own = $5 }
/ spin flips in / { own = $6; flips = $2 }
/^lq-twist.* sources in / { own += $(NF - 1) }
/decomposing/ { own = $3 }
/ held at most / { card = $5 * 1e6 }

END {
    start = gpu ? gpu_start : cpu_start
    field = 384 * sites
    count = fields * steps + (steps ~ /iterations/) * iterations
    step = larger(traffic * field / (gpu ? 2.94e12 : cpu_bandwidth),
                  products * 72 * 4 * sites / (gpu ? 17e12 : cpu_arithmetic))
    work = steps == "own" ? own : count * step
    # Between pipes, the stage in front must read its file too.
    copies = moved + (route == "pipe" && command !~ /^lq-gen/)
    moving = fields * field * (2 * copies / cpu_bandwidth + (gpu && steps != "own") * moved / 50e9)
    # One field's moving and work cannot overlap.
    floor = start + larger(work, moving) + (fields ? smaller(work, moving) / fields : 0)

    peer_work = flips ? flips / 1715e9 : count * peer * sites / 32 ^ 4 / 1000
    # cp writes packed fields, and lq-convert more than three times as much.
    has_peer = gpu ? peer_work : steps == "0" && !(route == "file" && command ~ /^lq-convert/)
    peer_time = start + peer_work + moved / 2 * (route == "file" ? copying_file : copying_pipe)
    printf "%7s%s %7.3f %7s %7s %7s %5s %5s  %-6s %-5s %-12s %s\n",
        cell("%.1f", steps == "" ? 0 : seconds / floor), steps == "own" ? "*" : " ", seconds,
        cell("%.3f", steps == "" ? 0 : floor), cell("%.3f", has_peer ? peer_time : 0),
        cell("%.3f", sites && (count || steps == "own") ? 1e9 * own / (count ? count : fields) / (4 * sites) : 0),
        cell("%.1f", field >= 1e7 ? memory / field : 0), cell("%.1f", field >= 1e7 ? card / field : 0),
        (gpu ? "gpu" : "cpu") (asked == "auto" ? "+" : ""), route, size, command
}
