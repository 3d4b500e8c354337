/* The tables that list what was measured, and how. */
#include "harness/report/tables.h"

#include <string.h>

static void add_cell_row(document *doc, const run_data *run, size_t case_index, setup which) {
    doc_cell(doc, "%s", run->backends[which.backend].name);
    doc_cell(doc, "%s", run->allocators[which.allocator]);
    for (metric_id id = 0; id < METRIC_COUNT; ++id) {
        const figure found = cell_figure(run_cell_at(run, case_index, which), id);
        const bool with_interval = id == METRIC_FRAME || id == METRIC_DRAIN;
        doc_figure(doc, with_interval ? found : (figure){found.value, NAN, NAN}, metrics[id].unit);
    }
}

void describe_case(document *doc, const run_data *run, size_t case_index) {
    const json_t *const entry = json_array_get(json_object_get(run->shown, "cases"), case_index);
    const json_t *const recorded_frame = json_object_get(entry, "recorded_frame_ns");
    doc_line(doc, "%s (%s frames a process, after %s to warm up)",
             show_json(json_object_get(entry, "description")).text,
             show_json(json_object_get(entry, "frames")).text,
             show_json(json_object_get(entry, "warmup_frames")).text);
    if (json_number_value(recorded_frame) > 0) {
        doc_line(doc, "When it was recorded, the game's own frame took %s and its drain %s.",
                 show_value(json_number_value(recorded_frame), UNIT_NS).text,
                 show_value(json_number_value(json_object_get(entry, "recorded_drain_ns")), UNIT_NS).text);
    }
    doc_columns(doc, "backend", "allocator", NULL);
    for (metric_id id = 0; id < METRIC_COUNT; ++id) {
        doc_column(doc, "%s", metrics[id].title);
    }
    const ranking order = rank_case(run, case_index);
    for (size_t place = 0; place < order.count; ++place) {
        add_cell_row(doc, run, case_index, order.places[place].setup);
    }
    if (run_cell_at(run, case_index, run->floor)->outcome == OUTCOME_OK) {
        add_cell_row(doc, run, case_index, run->floor);
    }
    free(order.places);
    doc_table_end(doc);
}

/* The columns are the keys of the first entry, so whatever a later sweep records is shown. */
static void describe_entries(document *doc, const json_t *list) {
    const char *key = NULL;
    const json_t *value = NULL;
    json_t *const first = json_array_get(list, 0);
    json_object_foreach(first, key, value) {
        doc_column(doc, "%s", key);
    }
    for (size_t index = 0; index < json_array_size(list); ++index) {
        json_object_foreach(first, key, value) {
            doc_cell(doc, "%s", show_json(json_object_get(json_array_get(list, index), key)).text);
        }
    }
    doc_table_end(doc);
}

static void write_shell_word(FILE *out, const char *word) {
    const char *const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,./:%@";
    const char *const quote = *word == '\0' || word[strspn(word, plain)] != '\0' ? "'" : "";
    fprintf(out, " %s", quote);
    for (; *word != '\0'; ++word) {
        if (*word == '\'') {
            fputs("'\\'", out);
        }
        fputc(*word, out);
    }
    fputs(quote, out);
}

static void describe_command(document *doc, const run_data *run) {
    const json_t *const words = json_object_get(run->shown, "command");
    text_buffer line;
    text_buffer_open(&line);
    for (size_t index = 0; index < json_array_size(words); ++index) {
        const json_t *const word = json_array_get(words, index);
        write_shell_word(line.stream, json_is_string(word) ? json_string_value(word) : show_json(word).text);
    }
    fclose(line.stream);
    doc_line(doc, "To repeat this run:");
    doc_block(doc, BLOCK_CODE, "poolbench%s", line.text);
    free(line.text);
}

void describe_provenance(document *doc, const run_data *run) {
    doc_heading(doc, "Machine and versions");
    describe_command(doc, run);
    const char *key = NULL;
    const json_t *value = NULL;
    doc_columns(doc, "key", "value", NULL);
    json_t *const parts[] = {json_object_get(run->shown, "machine"), run->shown};
    for (size_t part = 0; part < sizeof parts / sizeof(json_t *); ++part) {
        json_object_foreach(parts[part], key, value) {
            if (!json_is_object(value) && !json_is_array(value)) {
                doc_cell(doc, "%s", key);
                doc_cell(doc, "%s", show_json(value).text);
            }
        }
    }
    doc_table_end(doc);
    describe_entries(doc, json_object_get(run->shown, "backends"));
    describe_entries(doc, json_object_get(run->shown, "allocators"));
}
