#include "workloads/synthetic/choices.h"

#include "workloads/synthetic/phases.h"

#include <math.h>
#include <string.h>

enum { TABLE_LENGTH = 1 << 17 };

static unsigned flag_by_chance(unsigned flag, double chance, random_source *random) {
    return chance > 0 && random_unit(random) < chance ? flag : 0;
}

choice_table choice_table_make(const workload *loaded, const workload_phase *phase, bool in_burst,
                               random_source *random) {
    double chances[LIMIT_WORKLOAD_CLASSES];
    if (!(in_burst ? phase_has_bursts(phase) : phase->creates_per_frame != 0) ||
        !phase_chances(loaded, phase, in_burst, chances)) {
        return (choice_table){0};
    }
    const choice_table table = {.choices = mapped_resident(TABLE_LENGTH * sizeof(create_choice))};
    create_choice *const choices = table.choices.data;
    uint32_t filled = 0;
    double reached = 0;
    for (unsigned index = 0; index < loaded->class_count; ++index) {
        const workload_class *const type = &loaded->classes[index];
        const double extra_traffic = type->traffic - floor(type->traffic);
        reached += chances[index] * TABLE_LENGTH;
        const double retained_end = filled + type->retained * (round(reached) - filled);
        for (; filled < TABLE_LENGTH && filled + 0.5 < reached; ++filled) {
            unsigned choice = index | (filled + 0.5 < retained_end ? CHOICE_RETAINED : 0U);
            choice |= flag_by_chance(CHOICE_EXTRA_TRAFFIC, extra_traffic, random);
            choice |= flag_by_chance(CHOICE_SCRIPT_HELD, type->script_held, random);
            const uint32_t other = random_below(random, filled + 1);
            choices[filled] = choices[other];
            choices[other] = (create_choice)choice;
        }
    }
    return table;
}

void choice_table_take(choice_table *table, create_choice *taken, size_t count) {
    while (count != 0) {
        const size_t run = count < TABLE_LENGTH - table->next ? count : TABLE_LENGTH - table->next;
        memcpy(taken, (const create_choice *)table->choices.data + table->next, run * sizeof *taken);
        table->next = (table->next + run) % TABLE_LENGTH;
        taken += run;
        count -= run;
    }
}
