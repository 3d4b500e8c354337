/* Counts the living Refs of each stack, on whichever threads they die. */
#ifndef REF_TALLIES_H
#define REF_TALLIES_H

#include <stddef.h>
#include <stdint.h>

/* Returns an unused mark; AUTOPOOL_MARK_UNCOUNTED if there is none, or no memory. */
uint16_t autopool_ref_tally_open(void);
/* Returns how many Refs with the mark are alive. */
size_t autopool_ref_tally_close(uint16_t mark);

#endif
