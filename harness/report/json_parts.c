#include "harness/report/json_parts.h"

json_t *number_json(double value) {
    return isfinite(value) ? json_real(value + 0.0) : json_null(); /* adding 0 turns -0 into 0 */
}

json_t *figure_json(figure of) {
    return json_pack("{s:o, s:o, s:o}", "value", number_json(of.value), "low", number_json(of.low), "high",
                     number_json(of.high));
}

static json_t *joined(json_t *object, json_t *rest) {
    if (rest != nullptr) {
        json_object_update_new(object, rest);
    }
    return object;
}

json_t *setup_json(const run_data *run, setup which, json_t *rest) {
    return joined(json_pack("{s:s?, s:s?}", "backend",
                            which.backend != RUN_NONE ? run->backends[which.backend].name : nullptr,
                            "allocator",
                            which.allocator != RUN_NONE ? run->allocators[which.allocator] : nullptr),
                  rest);
}

json_t *case_json(const run_data *run, size_t case_index, json_t *rest) {
    const run_case item = case_index != RUN_NONE ? run->cases[case_index] : (run_case){0};
    return joined(json_pack("{s:s?, s:s?}", "workload", item.workload, "point", item.point), rest);
}

void print_json(FILE *out, json_t *root) {
    json_dumpf(or_exit(root), out, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    fputc('\n', out);
    json_decref(root);
}
