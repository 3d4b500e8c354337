#include "harness/report/answer.h"

#include <string.h>

bool has_rival(const advice *given) {
    return given->verdict != VERDICT_NONE && given->verdict != VERDICT_KEEP &&
           !setup_equals(given->winner.place->setup, given->today);
}

static const char *allocator_words(const run_data *run, size_t allocator) {
    const char *const name = run->allocators[allocator];
    return strcmp(name, "system") == 0 ? "the system's allocator" : name;
}

label show_steps(const advice *given, setup which) {
    const run_data *const run = given->run;
    const effort level = advice_effort(given, which);
    const label link = label_format("link %s in place of %s", allocator_words(run, which.allocator),
                                    allocator_words(run, given->today.allocator));
    if (which.allocator == given->today.allocator) {
        return label_format("%s", effort_step(level));
    }
    return level == EFFORT_ALLOCATOR ? label_format("%s, and change no code", link.text)
                                     : label_format("%s, and %s", effort_step(level), link.text);
}

label show_threshold(const advice *given) {
    if (given->goal == GOAL_MEMORY) {
        return label_format("%s", show_value(given->least_saving, UNIT_BYTES).text);
    }
    return label_format("%s (%.0f%% of the %s budget)", show_value(given->least_saving, UNIT_NS).text,
                        given->least_saving / given->budget_ns * 100,
                        show_value(given->budget_ns, UNIT_NS).text);
}

/* ---- What to take ---- */

label show_action(const advice *given) {
    if (given->verdict == VERDICT_NONE) {
        return label_format("This run cannot tell what to take, so change nothing yet.");
    }
    const setup best = given->winner.place->setup;
    const label winner = show_setup(given->run, best);
    const label today = show_setup(given->run, given->today);
    switch (given->verdict) {
    case VERDICT_CHANGE:
        return label_format("Take %s: %s.", winner.text, show_steps(given, best).text);
    case VERDICT_TOO_SMALL:
        return label_format(
            "Keep %s: %s is better, but at this load the saving is too small to be worth a change.",
            today.text, winner.text);
    case VERDICT_KEEP:
        return label_format("Keep %s: you do not need to change anything.", today.text);
    default:
        return label_format(
            "This run cannot tell whether a change from %s is worth making, so change nothing yet.",
            today.text);
    }
}

/* ---- What it saves ---- */

/* "saves 129 µs of object time in a usual frame (from 215 µs to 86 µs)" */
static label show_time_change(const advice *given, gain of, const char *what) {
    const shown_gain shown = show_gain(of, UNIT_NS);
    const label place = show_place(given->run, of);
    return label_format("%s %s %s (from %s to %s%s%s)", shown.is_loss ? "adds" : "saves", shown.size.text,
                        what, shown.today.text, shown.other.text, *place.text != '\0' ? "," : "", place.text);
}

label show_memory_change(const advice *given, gain memory) {
    const shown_gain shown = show_gain(memory, UNIT_BYTES);
    const label ratio = isnan(shown_ratio(memory))
                            ? (label){""}
                            : label_format(", or %s", show_value(shown_ratio(memory), UNIT_RATIO).text);
    return label_format("needs %s %s memory%s (from %s to %s%s)", shown.size.text,
                        shown.is_loss ? "more" : "less", show_place(given->run, memory).text,
                        shown.today.text, shown.other.text, ratio.text);
}

static const char *why_nothing_is_ranked(const advice *given) {
    if (given->mix.count > 0) {
        return "every setup has failed or is ruled out";
    }
    return given->doubt == DOUBT_DISTURBED ? "other programs disturbed too many measurements"
                                           : "no workload that counts has a result on every setup";
}

static label show_saving(const advice *given) {
    const run_data *const run = given->run;
    if (given->verdict == VERDICT_NONE) {
        return label_format("No saving can be given, because %s.", why_nothing_is_ranked(given));
    }
    const choice *const winner = &given->winner;
    const char *const usual = run->plan.of_programs ? "in a usual frame" : "of object time in a usual frame";
    if (!has_rival(given)) {
        return label_format("No other setup is shown to be clearly better: it takes %s %s, and "
                            "%s in the slowest frame%s.",
                            show_value(winner->frame.today, UNIT_NS).text, usual,
                            show_value(winner->slowest.today, UNIT_NS).text,
                            show_place(run, winner->slowest).text);
    }
    label shown = given->verdict == VERDICT_CHANGE
                      ? label_format("Against %s, it ", show_setup(run, given->today).text)
                      : label_format("As measured, %s ", show_setup(run, winner->place->setup).text);
    if (given->goal == GOAL_MEMORY) {
        label_append(&shown, "%s, ", show_memory_change(given, winner->memory).text);
    }

    label_append(&shown, "%s, and %s.", show_time_change(given, winner->frame, usual).text,
                 show_time_change(given, winner->slowest, "in the slowest frame").text);
    return shown;
}

/* ---- How sure ---- */

static label show_interval(gain of, unit in, const char *where) {
    const bool may_be_none = of.saving.low < 0 && of.saving.high > 0;
    return label_format("%s%s%s", show_gain(of, in).interval.text, where,
                        may_be_none ? " (which may be no saving)" : "");
}

static label show_intervals(const advice *given) {
    const choice *const winner = &given->winner;
    if (given->goal == GOAL_MEMORY) {
        return show_interval(winner->memory, UNIT_BYTES, "");
    }
    return label_format("%s, and %s", show_interval(winner->frame, UNIT_NS, " in a usual frame").text,
                        show_interval(winner->slowest, UNIT_NS, " in the slowest").text);
}

static label show_wide_interval(const advice *given) {
    const run_data *const run = given->run;
    const gain doubtful = given->doubtful_gain;
    const bool is_of_slowest = given->doubt == DOUBT_SPIKE || given->goal == GOAL_TAIL;
    const bool is_of_memory = !is_of_slowest && given->goal == GOAL_MEMORY;
    label shown = label_format("%s may save anything from %s%s%s (the 95%% interval)",
                               show_setup(run, given->doubtful).text,
                               show_gain(doubtful, is_of_memory ? UNIT_BYTES : UNIT_NS).interval.text,
                               is_of_slowest  ? " of the slowest frame"
                               : is_of_memory ? ""
                                              : " a frame",
                               show_place(run, doubtful).text);
    if (given->doubt == DOUBT_NOISE && doubtful.saving.low > 0) {
        label_append(&shown, ", and among so many setups that may still be chance");
    } else if (given->doubt == DOUBT_NEAR_THRESHOLD) {
        label_append(&shown, ", and a change is worth making from %s",
                     show_value(given->least_saving, metrics[given->metric].unit).text);
    }
    return shown;
}

static label show_doubt(const advice *given) {
    const run_data *const run = given->run;
    if (given->doubt == DOUBT_DISTURBED) {
        return label_format("Nothing is sure, because other programs used the same core: close them, and %s.",
                            run->disturbed_kept > 0 ? "measure again" : "run the sweep again with --resume");
    }
    if (given->doubt == DOUBT_NOISE || given->doubt == DOUBT_NEAR_THRESHOLD || given->doubt == DOUBT_SPIKE) {
        return label_format("This is not sure: %s, so measure again with --rounds %zu.",
                            show_wide_interval(given).text, run->rounds * 3);
    }
    if (run->rounds < FEWEST_ROUNDS && given->verdict != VERDICT_NONE) {
        return label_format(
            "Nothing is sure: an interval needs %d rounds, so measure again with --rounds 6 or more.",
            FEWEST_ROUNDS);
    }
    return label_format("%s", run->unmeasured > 0 ? "Nothing is sure until the run is finished."
                                                  : "The causes are listed below.");
}

static label show_certainty(const advice *given) {
    const size_t rounds = given->run->rounds;
    if (given->verdict == VERDICT_NONE || given->verdict == VERDICT_UNSURE) {
        return show_doubt(given);
    }
    if (given->today_is_excluded) {
        return label_format(
            "This is the best setup within your limits, and today's setup is not within them.");
    }
    if (given->ranking.count == 1) {
        return label_format("This says little, since no other setup could be ranked.");
    }
    if (given->verdict == VERDICT_KEEP) {
        return label_format("This advice is sure at the 95%% level: %zu rounds show that no ranked setup has "
                            "a gain worth having.",
                            rounds);
    }
    return label_format(
        "This advice is sure for what was measured: over %zu rounds, the 95%% interval of the saving is %s.",
        rounds, show_intervals(given).text);
}

void describe_answer(document *doc, const advice *given) {
    doc_block(doc, BLOCK_ANSWER, "%s", show_action(given).text);
    doc_block(doc, BLOCK_ANSWER, "%s", show_saving(given).text);
    doc_block(doc, BLOCK_ANSWER, "%s", show_certainty(given).text);
}
