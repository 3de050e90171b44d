/* Names of observables, base[key=value,...], and of ensembles, which are such pairs alone.
 * Returned strings are the caller's. */
#ifndef LQ_STATS_NAMES_H
#define LQ_STATS_NAMES_H

#include <stdbool.h>
#include <stddef.h>

char *lq_base_of(const char *name);
bool lq_has_base(const char *name, const char *base);

/* Part of a text, without a NUL. */
typedef struct {
    const char *text;
    int length;
} lq_piece;

/* for (lq_pair_walk pair = lq_walk_pairs(name); lq_next_pair(&pair);) visits each pair of a name,
 * which may be NULL. Blanks around a key or a value do not count. */
typedef struct {
    lq_piece key, value; /* the value's text is NULL if there is no = sign */
    const char *next, *end;
} lq_pair_walk;
lq_pair_walk lq_walk_pairs(const char *name);
bool lq_next_pair(lq_pair_walk *pair);
char *lq_copy_piece(lq_piece piece);

/* NaN unless all of the value is a finite number. */
double lq_number_of_pair(const lq_pair_walk *pair);

/* The pairs of a name, without brackets and without that of `key`, which may be NULL. */
char *lq_pairs_of(const char *name, const char *key);

/* NULL or NaN if the name, which may be NULL, has no such key. */
char *lq_text_of_key(const char *name, const char *key);
double lq_number_of_key(const char *name, const char *key);

/* base[first,second]; empty parts leave no trace. */
char *lq_join_name(const char *base, const char *first, const char *second);

char *lq_name_without(const char *name, const char *key);

/* base[of=b,pairs], for what is derived from b[pairs]. */
char *lq_name_derived_from(const char *base, const char *name);

/* Each momentum of a propagator has its own name, but together they are one curve in x. */
#define LQ_MOMENTUM_KEY "n"

/* The 12 of c12 or c_12, and the length of the c. False if the name ends otherwise. */
bool lq_split_numbered(const char *name, size_t *stem_length, double *number);

/* How well what a user typed fits a name. Each of its pairs must be among the name's, where
 * 6 fits 6.0, and L=4 fits L=4x4x4x4. */
typedef enum { LQ_NO_MATCH, LQ_PART_OF_BASE, LQ_SAME_BASE, LQ_SAME_NAME } lq_match;
lq_match lq_match_name(const char *name, const char *typed);

/* L=8,dimensions=3,couplings=bimodal from lq-pa-ising's line of history; empty for NULL. */
char *lq_annealed_model(const char *history);

#endif
