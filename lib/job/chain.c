#include "job/chain.h"

#include "core/random.h"
#include "core/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void lq_default_schedule(lq_extents extents, uint64_t *thermalize, uint64_t *every)
{
    double side = fmax(8, round(sqrt(sqrt((double)lq_volume(extents)))));
    *thermalize = (uint64_t)(25 * side);
    *every = (uint64_t)ceil(1.25 * side);
}

static char *ensemble_name(const lq_chain *chain)
{
    return lq_format("action=wilson,beta=%s,L=%s", lq_real_text(chain->beta).text,
                     lq_extents_text(chain->extents).text);
}

void lq_name_chain(lq_chain *chain, const lq_record *first)
{
    char *identity = ensemble_name(chain);
    lq_append(&identity, " heatbath %" PRIu64 " %s ", chain->overrelax,
              lq_precision_names[chain->precision]);
    if (first)
        lq_append(&identity, "%016" PRIx64, lq_record_checksum(first));
    else
        lq_append(&identity, "%s", chain->start);
    lq_append(&identity, " %" PRIu64, chain->seed);
    chain->key = lq_key_of(identity);
    free(identity);
}

void lq_describe_chain(const lq_chain *chain, lq_header *header)
{
    char *ensemble = ensemble_name(chain);
    lq_header_set(header, "ensemble", "%s", ensemble);
    free(ensemble);
    lq_header_set(header, "chain", "%016" PRIx64, chain->key);
    lq_header_set(header, "config", "0");
    lq_header_set(header, "action", "wilson");
    lq_header_set(header, "beta", "%s", lq_real_text(chain->beta).text);
    lq_header_set(header, "algorithm", "heatbath");
    lq_header_set(header, "overrelax", "%" PRIu64, chain->overrelax);
    lq_header_set(header, "start", "%s", chain->start);
    lq_header_set(header, "seed", "%" PRIu64, chain->seed);
    lq_header_set(header, "thermalize", "%" PRIu64, chain->thermalize);
    lq_header_set(header, "every", "%" PRIu64, chain->every);
}

static lq_error read_key(const lq_header *header, uint64_t *key)
{
    const char *name = lq_header_get(header, "chain");
    if (!name || strlen(name) != 16 || strspn(name, "0123456789abcdef") != 16)
        return lq_fail(LQ_FAILURE, "the chain no longer has the name that lq-gen gave it");
    *key = strtoull(name, NULL, 16);
    return NULL;
}

lq_error lq_recognise_chain(const lq_record *record, lq_chain *chain)
{
    const lq_header *header = &record->header;
    lq_links links;
    LQ_TRY(lq_record_links(record, &links));
    *chain = (lq_chain){links.extents, links.precision, .start = lq_header_get(header, "start")};
    if (links.foreign || !chain->start || !lq_header_is(header, "action", "wilson") ||
        !lq_header_is(header, "algorithm", "heatbath"))
        return lq_fail(LQ_FAILURE, "the field is not from a chain of lq-gen; --start begins a new "
                                   "chain from it");
    if (lq_header_get(header, "gauge"))
        return lq_fail(LQ_FAILURE, "the field was gauge-fixed, so it no longer is the chain's; "
                                   "--start begins a new chain from it");
    LQ_TRY(read_key(header, &chain->key));
    LQ_TRY(lq_header_get_real(header, "beta", &chain->beta));
    LQ_TRY(lq_header_get_unsigned(header, "overrelax", &chain->overrelax));
    LQ_TRY(lq_header_get_unsigned(header, "seed", &chain->seed));
    LQ_TRY(lq_header_get_unsigned(header, "thermalize", &chain->thermalize));
    LQ_TRY(lq_header_get_unsigned(header, "every", &chain->every));
    if (chain->beta < 0 || chain->every == 0)
        return lq_fail(LQ_FAILURE, "the header's beta or every is out of range");
    return NULL;
}
