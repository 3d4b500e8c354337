#include "workloads/synthetic/phases.h"

bool phase_chances(const workload *loaded, const workload_phase *phase, bool in_burst,
                   double chances[LIMIT_WORKLOAD_CLASSES]) {
    double total = 0;
    for (size_t i = 0; i < loaded->class_count; ++i) {
        chances[i] =
            phase->class_weights[i] * (in_burst ? loaded->classes[i].burst_share : loaded->classes[i].share);
        total += chances[i];
    }
    if (total == 0) {
        return in_burst && phase_chances(loaded, phase, false, chances);
    }
    for (size_t i = 0; i < loaded->class_count; ++i) {
        chances[i] /= total;
    }
    return true;
}

bool phase_problem(const workload_phase *phase, const char *path, problem *why) {
    return phase->name[0] != '\0'
               ? problem_at(why, path, phase->line, "phase '%s': %s", phase->name, why->text)
               : problem_at(why, path, 0, "%s", why->text);
}
