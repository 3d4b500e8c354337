#include "harness/report/curve_text.h"

#include "harness/report/answer.h"
#include "harness/report/colours.h"
#include "harness/stats/series.h"

#include <string.h>

enum { MOST_BREAK_EVENS = 4, MOST_LISTED_VALUES = 3, MOST_CURVES_IN_SHORT = 12, MOST_MAP_CELLS = 2500 };

label show_curve(const run_data *run, const curve *along) {
    const run_case *const first = &run->cases[along->points[0].case_index];
    label shown = label_format("%s by %s", first->workload, along->key);
    const char *separator = ", with ";
    for (size_t index = 0; index < first->keys.count; ++index) {
        if (strcmp(first->keys.items[index], along->key) != 0) {
            label_append(&shown, "%s%s=%s", separator, first->keys.items[index], first->values.items[index]);
            separator = " and ";
        }
    }
    return shown;
}

/* Follows the name of the advised setup. */
static label show_break_even(const advice *given, break_even found) {
    const label enough = label_format("%.0f%% of your %s budget", LEAST_SAVING_SHARE * 100,
                                      show_value(given->budget_ns, UNIT_NS).text);
    const phrase objects = show_rough_count(found.objects);
    switch (found.kind) {
    case BREAK_EVEN_BETWEEN:
        return label_format(
            "starts to save %s at about %s objects a frame, between the points measured at %s and %s",
            enough.text, objects.text, show_rough_count(found.fewer).text, show_rough_count(found.more).text);
    case BREAK_EVEN_BELOW:
        return label_format("already saves %s at %s objects a frame, the fewest measured", enough.text,
                            objects.text);
    default:
        return label_format("does not yet save %s at %s objects a frame, the most measured", enough.text,
                            objects.text);
    }
}

void describe_break_evens(document *doc, const advice *given, const curve_list *curves) {
    const run_data *const run = given->run;
    size_t count = 0;
    for (size_t position = 0; position < curves->count; ++position) {
        const curve *const along = &curves->items[position];
        if (along->break_even.kind != BREAK_EVEN_NONE && ++count <= MOST_BREAK_EVENS) {
            doc_topic(doc, "Break-even", "In %s, %s %s.", show_curve(run, along).text,
                      show_setup(run, given->winner.place->setup).text,
                      show_break_even(given, along->break_even).text);
        }
    }
    if (count > MOST_BREAK_EVENS) {
        doc_topic(doc, "Break-even", "The report has %zu more, under \"Varied keys\".",
                  count - MOST_BREAK_EVENS);
    } else if (count == 0 && !run->plan.of_programs && !given->counts_trace && given->goal != GOAL_MEMORY) {
        doc_topic(doc, "Break-even",
                  "To learn from how many objects a frame it is worth a change, sweep with --vary "
                  "creates_per_frame=100,1k,10k.");
    }
}

static label show_values(const curve *along, const stretch *part) {
    if (part->last - part->first >= MOST_LISTED_VALUES) {
        return label_format("from %s to %s", along->points[part->first].value,
                            along->points[part->last].value);
    }
    label shown = {""};
    for (size_t index = part->first; index <= part->last; ++index) {
        label_append(&shown, "%s%s", index > part->first ? ", " : "", along->points[index].value);
    }
    return shown;
}

static void add_stretch_row(document *doc, const run_data *run, const curve *along, const stretch *part) {
    doc_cell(doc, "%s", show_curve(run, along).text);
    doc_cell(doc, "%s", show_values(along, part).text);
    doc_cell(doc, "%s", show_setup(run, part->winner).text);
    doc_fill(doc, colour_tint(backend_colour(run, part->winner.backend), 0.3));
    const shown_gain memory = show_gain(part->memory, UNIT_BYTES);
    const double price = shown_ratio(part->memory);
    doc_number(doc, price, "%s (%s against %s)", show_value(price, UNIT_RATIO).text, memory.other.text,
               memory.today.text);
}

static void describe_keys(document *doc, const run_data *run, const curve *curves, size_t count) {
    text_list seen = {0};
    doc_columns(doc, "key", "what it sets", nullptr);
    for (const curve *along = curves; along < curves + count; ++along) {
        if (*key_meaning(run, along->key) != '\0' && texts_find(&seen, along->key) == TEXT_ABSENT) {
            doc_cell(doc, "%s", texts_add(&seen, "%s", along->key));
            doc_cell(doc, "%s", key_meaning(run, along->key));
        }
    }
    doc_table_end(doc);
    texts_free(&seen);
}

void describe_winners(document *doc, const advice *given, const curve_list *curves, detail level) {
    const size_t shown =
        level == DETAIL_SHORT && curves->count > MOST_CURVES_IN_SHORT ? MOST_CURVES_IN_SHORT : curves->count;
    describe_keys(doc, given->run, curves->items, shown);
    doc_note(doc,
             "The winner has the least %s, as far as this run can tell. A second row for a key means that "
             "the winner "
             "changes. "
             "Its %s is given where that is highest against today's.",
             goal_name(given), metric_name(given->run, given->memory_metric));
    doc_columns(doc, "workload and key", "values", "winner", "memory against today's", nullptr);
    for (size_t position = 0; position < shown; ++position) {
        const curve *const along = &curves->items[position];
        for (size_t index = 0; index < along->stretch_count; ++index) {
            add_stretch_row(doc, given->run, along, &along->stretches[index]);
        }
    }
    doc_table_end(doc);
    if (shown < curves->count) {
        doc_line(doc, "The report has %zu more.", curves->count - shown);
    }
}

void describe_curve(document *doc, const advice *given, const curve *along) {
    const run_data *const run = given->run;
    const label winner = show_setup(run, given->winner.place->setup);
    if (*key_meaning(run, along->key) != '\0') {
        doc_line(doc, "The key %s sets this: %s.", along->key, key_meaning(run, along->key));
    }
    if (along->break_even.kind != BREAK_EVEN_NONE) {
        doc_line(doc, "%s %s.", winner.text, show_break_even(given, along->break_even).text);
    }
    doc_columns(doc, along->key, run->plan.of_programs ? nullptr : "objects a frame", nullptr);
    doc_columns(doc, label_format("%s today", time_name(run)).text, has_rival(given) ? winner.text : nullptr,
                "saving", nullptr);
    for (size_t index = 0; index < along->point_count; ++index) {
        const curve_point *const point = &along->points[index];
        doc_number(doc, (double)index, "%s", point->value);
        doc_link(doc, point->case_index);
        if (!run->plan.of_programs) {
            doc_value(doc, point->objects, UNIT_COUNT);
        }
        if (has_rival(given)) {
            doc_gain(doc, given->cases[point->case_index].frame, UNIT_NS);
        } else {
            doc_value(doc, given->cases[point->case_index].frame.today, UNIT_NS);
        }
    }
    doc_table_end(doc);
}

static void add_winner(document *doc, const case_mix *slice) {
    const ranking order = rank_setups(slice, METRIC_FRAME, nullptr);
    const ranked_setup *second = nullptr; /* the closest of another backend; one that is tied, if any is */
    for (const ranked_setup *entry = order.places; entry < order.places + order.count; ++entry) {
        if (entry->setup.backend != order.places[0].setup.backend &&
            (second == nullptr || entry->tied > second->tied)) {
            second = entry;
        }
    }
    if (order.count == 0) {
        doc_cell(doc, "no result");
    } else {
        const run_backend *const backends = slice->run->backends;
        const size_t winner = order.places[0].setup.backend;
        if (second == nullptr) {
            doc_cell(doc, "%s", backends[winner].name);
        } else if (second->tied) {
            doc_cell(doc, "%s or %s", backends[winner].name, backends[second->setup.backend].name);
        } else {
            doc_cell(doc, "%s by %s", backends[winner].name,
                     show_value(second->ratio.value, UNIT_RATIO).text);
        }
        doc_fill(doc, colour_tint(backend_colour(slice->run, winner),
                                  second != nullptr && second->tied ? 0.15 : 0.5));
    }
    free(order.places);
}

static void describe_winner_map(document *doc, const series *of) {
    const series_axis *const down = &of->axes[0];
    const series_axis *const across = &of->axes[1];
    doc_heading(doc, "Who wins %s, by %s and %s", of->first->workload, down->key, across->key);
    doc_note(doc,
             "The %s with the least %s on any allocator, and how many times as long the next takes. Where "
             "the run cannot tell two apart, both are named.",
             backend_word(of->run), time_name(of->run));
    doc_column(doc, "%s", down->key);
    for (size_t column = 0; column < across->count; ++column) {
        doc_column(doc, "%s = %s", across->key, across->values[column]);
    }
    for (size_t row = 0; row < down->count; ++row) {
        doc_number(doc, (double)row, "%s", down->values[row]);
        for (size_t column = 0; column < across->count; ++column) {
            case_mix slice = series_slice(of, down, row);
            series_narrow(&slice, across, column);
            add_winner(doc, &slice);
            free(slice.cases);
        }
    }
    doc_table_end(doc);
}

void describe_winner_maps(document *doc, const run_data *run) {
    series_list list = series_find(run);
    for (const series *of = list.items; of < list.items + list.count; ++of) {
        if (of->axis_count == 2 && of->axes[0].count * of->axes[1].count <= MOST_MAP_CELLS) {
            describe_winner_map(doc, of);
        }
    }
    series_free(&list);
}
