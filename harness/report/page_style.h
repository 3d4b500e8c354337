/* The page's style sheet and its script. */
#ifndef HARNESS_REPORT_PAGE_STYLE_H
#define HARNESS_REPORT_PAGE_STYLE_H

/* From the document type to the end of the style sheet. */
extern const char page_head[];
/* Sorts a table by a column, says when one must be scrolled, and opens the fold that a link leads to. */
extern const char page_script[];

#endif
