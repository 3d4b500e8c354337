#include "workloads/trace/visits.h"

#include "workloads/support/quantity.h"
#include "workloads/trace/words.h"

static bool parse_rule(char *rest, const char *start, visit_rule *rule, problem *why) {
    const char *const reads_text = take_word(&rest);
    const char *const writes_text = take_word(&rest);
    const char *const share_text = take_word(&rest);
    uint32_t reads = 0;
    uint32_t writes = 0;
    double share = 1;
    if (*writes_text == '\0') {
        return problem_set(why, "expected '%s READ_BYTES WRITTEN_BYTES', and then perhaps a share", start);
    }
    if (!classes_parse_bytes(reads_text, &reads, why) || !classes_parse_bytes(writes_text, &writes, why) ||
        (*share_text != '\0' && !quantity_share(share_text, &share, why)) || !expect_no_word(rest, why)) {
        return false;
    }
    *rule = (visit_rule){reads, writes, share};
    return share <= 1 || problem_set(why, "the share %.64s is more than 100%%", share_text);
}

bool visits_parse_class(trace *self, char *rest, problem *why) {
    const char *const name = take_word(&rest);
    visit_rule rule;
    uint16_t index = 0;
    if (!parse_rule(rest, "visit CLASS", &rule, why) || !classes_index(&self->classes, name, &index, why)) {
        return false;
    }
    classes_at(&self->classes, index)->visit = rule;
    self->facts.states_visits = true;
    return true;
}

bool visits_parse_block(trace *self, char *rest, problem *why) {
    const char *const size_text = take_word(&rest);
    visit_rule rule;
    uint32_t bytes = 0;
    if (!parse_rule(rest, "visit-malloc BYTES", &rule, why) || !classes_parse_bytes(size_text, &bytes, why)) {
        return false;
    }
    if (bytes > LIMIT_VISITED_BLOCK_BYTES) {
        return problem_set(why,
                           "%.64s is larger than %d bytes, the limit; 'draw' stands for larger allocations",
                           size_text, LIMIT_VISITED_BLOCK_BYTES);
    }
    if (self->block_visits.bytes == 0 &&
        mapped_extend(&self->block_visits, (LIMIT_VISITED_BLOCK_BYTES + 1) * sizeof rule) == nullptr) {
        return problem_set(why, "out of memory");
    }
    ((visit_rule *)self->block_visits.data)[bytes] = rule;
    return true;
}

bool visits_parse_draw(trace *self, char *rest, problem *why) {
    const char *const text = take_word(&rest);
    if (*text == '\0') {
        return problem_set(why, "expected 'draw BYTES'");
    }
    if (!quantity_bytes(text, &self->facts.draw_bytes, why) || !expect_no_word(rest, why)) {
        return false;
    }
    return self->facts.draw_bytes <= LIMIT_TRACE_DRAW_BYTES ||
           problem_set(why, "%.64s is more than %d GB, the limit", text, LIMIT_TRACE_DRAW_BYTES >> 30);
}
