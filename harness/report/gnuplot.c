#include "harness/report/gnuplot.h"

#include "harness/home.h"
#include "harness/report/svg.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define PLOT_SCRIPT "plot.gp"

/* A file without a name, which gnuplot inherits and opens anew by its number. */
static FILE *scratch_file(void) {
    return or_exit(fdopen(memfd_create("plot", 0), "w+"));
}

/* Both close the file. */
static picture take_bytes(FILE *file) {
    fseek(file, 0, SEEK_END);
    const long size = ftell(file);
    picture taken = {or_exit(calloc((size_t)(size > 0 ? size : 0) + 1, 1)), 0};
    taken.size = size > 0 && fseek(file, 0, SEEK_SET) == 0 ? fread(taken.bytes, 1, (size_t)size, file) : 0;
    fclose(file);
    return taken;
}

static picture take_svg(FILE *file) {
    const picture whole = take_bytes(file);
    picture trimmed = {nullptr, 0};
    FILE *const out = or_exit(open_memstream(&trimmed.bytes, &trimmed.size));
    write_small_svg(out, whole.bytes);
    fclose(out);
    free(whole.bytes);
    return trimmed;
}

void plot_add(plot *made, panel *part, const char *topic, size_t subject) {
    FILE *const data = scratch_file();
    const int height = panel_close(part, data);
    if (height == 0) {
        fclose(data);
        return;
    }
    fflush(data);
    made->data[made->count] = data;
    made->panels[made->count++] = (drawn_panel){
        .topic = topic,
        .subject = subject,
        .description = text_format("%s. %s", part->layout.title, part->layout.note),
        .height = height,
    };
}

static void run_gnuplot(gallery *into, FILE *input) {
    char *const folder = home_path("plots");
    char program[] = "gnuplot";
    char defaults_only[] = "-d";
    char script[] = PLOT_SCRIPT;
    char *const arguments[] = {program, defaults_only, script, nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder);
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    const bool has_scripts = access(folder, X_OK) == 0;
    pid_t child = 0;
    int status = 0;
    setenv("LC_ALL", "C.UTF-8", 1); /* the plots are in UTF-8, and gnuplot warns in any other locale */
    const int error =
        has_scripts ? posix_spawnp(&child, program, &actions, nullptr, arguments, environ) : errno;
    if (has_scripts && error == ENOENT) {
        into->lacks_gnuplot = true;
        problem_set(&into->why,
                    "There are no plots, because gnuplot is not installed. Install it (gnuplot-nox on "
                    "Debian), then run: poolbench report %s",
                    into->folder);
    } else if (error != 0 || waitpid(child, &status, 0) != child || status != 0) {
        into->has_failed = true;
        problem_set(&into->why, "gnuplot could not draw %s/" PLOT_SCRIPT ": %s", folder,
                    error != 0 ? strerror(error) : "it failed");
    }
    posix_spawn_file_actions_destroy(&actions);
    free(folder);
}

typedef struct plot_files {
    FILE *svg, *png;
    FILE *alone[MOST_PANELS]; /* NULL for a panel that is not for the page */
} plot_files;

static void write_input(FILE *out, const plot *made, plot_titles titles, const plot_files *files) {
    int height = 0;
    for (size_t index = 0; index < made->count; ++index) {
        height = made->panels[index].height > height ? made->panels[index].height : height;
    }
    const int columns = made->count == 4 || made->count > 6 ? 4 : 3;
    fprintf(out, "%zu\t%d\t%d\t%d", made->count, columns, PANEL_WIDTH, height);
    write_plot_field(out, titles.title);
    write_plot_field(out, titles.first_line);
    write_plot_field(out, titles.second_line);
    fprintf(out, "\t%d\t%d\n\n\n", fileno(files->svg), fileno(files->png));
    for (size_t index = 0; index < made->count; ++index) {
        fprintf(out, "%d\t%d\n", fileno(made->data[index]),
                files->alone[index] != nullptr ? fileno(files->alone[index]) : 0);
    }
    fflush(out);
}

static bool can_draw(const gallery *into) {
    return !into->lacks_gnuplot && !into->has_failed;
}

static void keep_plot(gallery *into, const char *name, const plot_files *files) {
    if (can_draw(into)) {
        into->plots = or_exit(realloc(into->plots, (into->plot_count + 1) * sizeof *into->plots));
        into->plots[into->plot_count++] =
            (drawn_plot){text_format("%s", name), take_svg(files->svg), take_bytes(files->png)};
    } else {
        fclose(files->svg);
        fclose(files->png);
    }
}

static void keep_panel(gallery *into, drawn_panel drawn, FILE *svg) {
    if (svg != nullptr && can_draw(into)) {
        drawn.svg = take_svg(svg);
        into->panels = or_exit(realloc(into->panels, (into->panel_count + 1) * sizeof *into->panels));
        into->panels[into->panel_count++] = drawn;
        return;
    }
    if (svg != nullptr) {
        fclose(svg);
    }
    free(drawn.description);
}

void plot_draw(plot *made, gallery *into, plot_titles titles) {
    if (made->count == 0) {
        return;
    }
    plot_files files = {scratch_file(), scratch_file(), {nullptr}};
    for (size_t index = 0; index < made->count; ++index) {
        files.alone[index] = made->panels[index].topic != nullptr ? scratch_file() : nullptr;
    }
    if (can_draw(into)) {
        FILE *const input = scratch_file();
        write_input(input, made, titles, &files);
        run_gnuplot(into, input);
        fclose(input);
    }
    keep_plot(into, titles.name, &files);
    for (size_t index = 0; index < made->count; ++index) {
        keep_panel(into, made->panels[index], files.alone[index]);
        fclose(made->data[index]);
    }
    made->count = 0;
}

void gallery_free(gallery *shown) {
    for (size_t index = 0; index < shown->plot_count; ++index) {
        free(shown->plots[index].name);
        free(shown->plots[index].svg.bytes);
        free(shown->plots[index].png.bytes);
    }
    for (size_t index = 0; index < shown->panel_count; ++index) {
        free(shown->panels[index].description);
        free(shown->panels[index].svg.bytes);
    }
    free(shown->plots);
    free(shown->panels);
}
