/* Counts the living Refs of each stack, on whichever threads they die. */
#ifndef REF_TALLIES_H
#define REF_TALLIES_H

#include <stddef.h>
#include <stdint.h>

/* Returns an unused mark; AUTOPOOL_MARK_UNCOUNTED if there is none, or no memory. */
uint16_t autopool_ref_tally_open(void);
/* `change` may be negative, as an unsigned number. */
void autopool_ref_tally_add(uint16_t mark, size_t change);
/* Returns how many Refs with the mark are alive. */
size_t autopool_ref_tally_close(uint16_t mark);

#endif
