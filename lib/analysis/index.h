/* Narrows many results down to the few that a typed name may fit. Private to lib/analysis. */
#ifndef LQ_ANALYSIS_INDEX_H
#define LQ_ANALYSIS_INDEX_H

#include "analysis/quotes.h"

/* Places among the results, ascending. */
typedef struct {
    size_t *places, count, room;
} lq_candidates;

typedef struct {
    lq_dictionary headings;
    lq_candidates *lists; /* under each heading */
    size_t room;
} lq_quote_index;

lq_quote_index lq_index_quotes(const lq_quotes *quotes);
void lq_clear_quote_index(lq_quote_index *index);

/* Among them are all that fit as LQ_SAME_BASE or better. They belong to the index. */
lq_candidates lq_candidates_for(const lq_quote_index *index, const char *typed);

/* Whether some result has the typed name's base, and with it the key, unless that is NULL. */
bool lq_is_indexed(const lq_quote_index *index, const char *typed, const lq_piece *key);

#endif
