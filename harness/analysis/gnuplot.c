#include "harness/analysis/gnuplot.h"

#include "harness/analysis/colours.h"
#include "harness/home.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_TEXT = 150 }; /* characters */

/* gnuplot takes quotes and backslashes in data as syntax, so they become signs that look like them. It
 * escapes the rest for SVG, but for two characters that XML forbids, and "&amp;", which it leaves as it is.
 */
static void write_field(FILE *out, const char *text) {
    static const char *const stand_ins[][2] = {{"\"", "\u201D"},      {"\\", "\u2216"},
                                               {"&", "\uFF06"},       {"]]>", "]]\uFF1E"},
                                               {"\xEF\xBF\xBE", "?"}, {"\xEF\xBF\xBF", "?"}};
    fputc('\t', out);
    size_t characters = 0;
    for (const char *at = text != NULL ? text : ""; *at != '\0';) {
        if (((unsigned char)*at & 0xC0) != 0x80 && ++characters > LONGEST_TEXT) {
            break;
        }
        const char *const *found = NULL;
        for (size_t index = 0; index < sizeof stand_ins / sizeof *stand_ins; ++index) {
            found =
                strncmp(at, stand_ins[index][0], strlen(stand_ins[index][0])) == 0 ? stand_ins[index] : found;
        }
        if (found != NULL) {
            fputs(found[1], out);
            at += strlen(found[0]);
        } else {
            fputc(*at++, out);
        }
    }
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

/* Without the indentation, which is much of its size. */
static void keep_svg(drawn_plot *kept, FILE *svg) {
    FILE *const out = or_exit(open_memstream(&kept->svg, &kept->svg_bytes));
    rewind(svg);
    for (int byte = getc(svg), last = '\n'; byte != EOF; byte = getc(svg)) {
        const bool repeats_space = strchr(" \t\n", byte) != NULL && strchr(" \t\n", last) != NULL;
        if (!repeats_space) {
            putc(last = byte, out);
        }
    }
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
