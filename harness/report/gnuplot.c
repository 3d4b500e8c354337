#include "harness/report/gnuplot.h"

#include "harness/home.h"
#include "harness/report/colours.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct replacement {
    const char *from, *to;
} replacement;

/* gnuplot takes quotes and backslashes in data as syntax, and lets some text into its SVG that XML reads
 * otherwise or forbids. These become signs that look like them. */
static const replacement stand_ins[] = {
    {"\"", "\u201D"},      {"\\", "\u2216"},      {"&", "\uFF06"}, {"]]>", "]]\uFF1E"},
    {"\xEF\xBF\xBE", "?"}, {"\xEF\xBF\xBF", "?"}, {NULL, NULL},
};

/* Empty groups, defaults and indentation are much of gnuplot's SVG. */
#define SVG_DEFAULTS " stroke-linecap=\"butt\" stroke-linejoin=\"miter\""
#define SVG_FAMILY " font-family=\"sans-serif\""
#define SVG_SIZE " font-size=\"12.00\""
static const replacement padding[] = {
    {"<g fill=\"none\" color=\"black\" stroke=\"currentColor\" stroke-width=\"1.00\"" SVG_DEFAULTS
     ">\n</g>\n",
     ""},
    {SVG_DEFAULTS, ""},
    {" color=\"black\"", ""},
    {" stroke-width=\"1.00\"", ""},
    {" class=\"gridline\"", ""},
    {"<svg ", "<svg" SVG_FAMILY SVG_SIZE " "},
    {SVG_FAMILY, ""},
    {SVG_SIZE, ""},
    {"\n\t\t", "\n"},
    {"\n\t", "\n"},
    {NULL, NULL},
};

static void write_replaced(FILE *out, const char *text, const replacement *list) {
    while (*text != '\0') {
        const replacement *found = list;
        while (found->from != NULL &&
               (*found->from != *text || strncmp(text, found->from, strlen(found->from)) != 0)) {
            ++found;
        }
        if (found->from != NULL) {
            fputs(found->to, out);
            text += strlen(found->from);
        } else {
            fputc(*text++, out);
        }
    }
}

static void write_field(FILE *out, const char *text) {
    fputc('\t', out);
    write_replaced(out, text != NULL ? text : "", stand_ins);
}

static void start_panel(plot *made) {
    made->point_count = 0;
    made->least_x = made->least_y = INFINITY;
    made->greatest_x = made->greatest_y = -INFINITY;
}

void plot_open(plot *made, gallery *into) {
    *made = (plot){.gallery = into};
    text_buffer_open(&made->panels);
    text_buffer_open(&made->points);
    start_panel(made);
}

void plot_add(plot *made, plot_point point) {
    if (!isfinite(point.y.value)) {
        return;
    }
    FILE *const out = made->points.stream;
    const bool has_interval = isfinite(point.y.high);
    const double low = has_interval ? point.y.low : point.y.value;
    const double high = has_interval ? point.y.high : point.y.value;
    fputs(made->point_count == 0 ? "\n\n" : point.backend != made->last_backend ? "\n" : "", out);
    fprintf(out, "%.7g\t%.5g\t%.5g\t%.5g\t%u\t%.7g", point.x, point.y.value, low, high,
            (unsigned)backend_colour(made->gallery->run, point.backend), point.tick_x);
    write_field(out, point.tick);
    write_field(out, point.label);
    fputc('\n', out);
    made->least_x = fmin(made->least_x, point.x);
    made->greatest_x = fmax(made->greatest_x, point.x);
    made->least_y = fmin(made->least_y, point.y.value);
    made->greatest_y = fmax(made->greatest_y, fmin(high, 1.3 * point.y.value)); /* a wide interval runs off */
    made->last_backend = point.backend;
    ++made->point_count;
}

void plot_end_panel(plot *made, const char *title, const char *x_title, const char *y_title) {
    if (made->point_count > 0) {
        FILE *const out = made->panels.stream;
        fprintf(out, "%.7g\t%.7g\t%.5g\t%.5g", made->least_x, made->greatest_x, fmax(made->least_y, 1e-3),
                fmax(made->greatest_y, 1e-3));
        write_field(out, title);
        write_field(out, x_title);
        write_field(out, y_title);
        fputc('\n', out);
        ++made->panel_count;
    }
    start_panel(made);
}

/* A file without a name, which a child opens anew by its number as often as it likes. */
static FILE *scratch_file(void) {
    return or_exit(fdopen(memfd_create("plot", MFD_CLOEXEC), "w+"));
}

static void run_gnuplot(gallery *into, const char *script, FILE *data, FILE *svg) {
    char *const folder = home_path("plots");
    char *const file = text_format("%s.gp", script);
    char program[] = "gnuplot";
    char defaults_only[] = "-d";
    char *const arguments[] = {program, defaults_only, file, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder);
    posix_spawn_file_actions_adddup2(&actions, fileno(data), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(svg), STDOUT_FILENO);
    const bool has_scripts = access(folder, X_OK) == 0;
    pid_t child = 0;
    int status = 0;
    const int error = has_scripts ? posix_spawnp(&child, program, &actions, NULL, arguments, environ) : errno;
    if (has_scripts && error == ENOENT) {
        into->lacks_gnuplot = true;
        problem_set(&into->why,
                    "There are no plots, because gnuplot is not installed. Install it (gnuplot-nox on "
                    "Debian), then run: poolbench report %s",
                    into->run->folder);
    } else if (error != 0 || waitpid(child, &status, 0) != child || status != 0) {
        into->has_failed = true;
        problem_set(&into->why, "gnuplot could not draw %s/%s: %s", folder, file,
                    error != 0 ? strerror(error) : "it failed");
    }
    posix_spawn_file_actions_destroy(&actions);
    free(file);
    free(folder);
}

static void keep_svg(drawn_plot *kept, FILE *svg) {
    FILE *const out = or_exit(open_memstream(&kept->svg, &kept->svg_bytes));
    char *text = NULL;
    size_t capacity = 0;
    rewind(svg);
    if (getdelim(&text, &capacity, '\0', svg) > 0) {
        write_replaced(out, text, padding);
    }
    free(text);
    fclose(out);
}

static void write_data(FILE *out, const plot *made, size_t columns, const char *title, const char *subtitle) {
    const run_data *const run = made->gallery->run;
    fprintf(out, "%zu\t%zu\t%zu", made->panel_count, columns, run->backend_count);
    write_field(out, title);
    write_field(out, subtitle);
    fputs("\n\n\n", out);
    for (size_t backend = 0; backend < run->backend_count; ++backend) {
        fprintf(out, "%u", (unsigned)backend_colour(run, backend));
        write_field(out, run->backends[backend].name);
        fputc('\n', out);
    }
    fprintf(out, "\n\n%s%s", made->panels.text, made->points.text);
    fflush(out);
}

void plot_draw(plot *made, const char *script, const char *name, size_t columns, const char *title,
               const char *subtitle) {
    gallery *const into = made->gallery;
    fclose(made->panels.stream);
    fclose(made->points.stream);
    if (made->panel_count > 0 && !into->lacks_gnuplot && !into->has_failed) {
        FILE *const data = scratch_file();
        FILE *const svg = scratch_file();
        write_data(data, made, columns, title, subtitle);
        run_gnuplot(into, script, data, svg);
        if (!into->lacks_gnuplot && !into->has_failed) {
            into->plots = or_exit(realloc(into->plots, (into->count + 1) * sizeof *into->plots));
            drawn_plot *const kept = &into->plots[into->count++];
            *kept = (drawn_plot){.name = text_format("%s.svg", name), .title = text_format("%s", title)};
            keep_svg(kept, svg);
        }
        fclose(data);
        fclose(svg);
    }
    free(made->panels.text);
    free(made->points.text);
}

void gallery_free(gallery *shown) {
    for (size_t index = 0; index < shown->count; ++index) {
        free(shown->plots[index].name);
        free(shown->plots[index].title);
        free(shown->plots[index].svg);
    }
    free(shown->plots);
}
