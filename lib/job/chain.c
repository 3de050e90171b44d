#include "job/chain.h"

#include "core/random.h"
#include "core/text.h"
#include "gauge/action_text.h"
#include "gauge/hmc.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const lq_algorithm_names[] = {"heatbath", "hmc", NULL};

void lq_default_schedule(lq_extents extents, uint64_t *thermalize, uint64_t *every)
{
    double side = fmax(8, round(sqrt(sqrt((double)lq_volume(extents)))));
    *thermalize = (uint64_t)(25 * side);
    *every = (uint64_t)ceil(1.25 * side);
}

static char *action_name(const lq_chain *chain)
{
    if (chain->action >= 0)
        return lq_format("%s", lq_action_names[chain->action]);
    char *paths = lq_shapes_text(&chain->shapes);
    char *name = lq_format("paths-%016" PRIx64, lq_key_of(paths));
    free(paths);
    return name;
}

static char *ensemble_name(const lq_chain *chain)
{
    char *action = action_name(chain);
    char *name = lq_format("action=%s,beta=%s,L=%s", action, lq_real_text(chain->beta).text,
                           lq_extents_text(chain->extents).text);
    free(action);
    return name;
}

void lq_name_chain(lq_chain *chain, const lq_record *first)
{
    char *identity = ensemble_name(chain);
    if (chain->algorithm == LQ_HMC)
        lq_append(&identity, " hmc %s %s %" PRIu64 " %" PRIu64,
                  lq_integrator_names[chain->integrator], lq_real_text(chain->trajectory).text,
                  chain->steps, chain->thermalize);
    else
        lq_append(&identity, " heatbath %" PRIu64, chain->overrelax);
    lq_append(&identity, " %s ", lq_precision_names[chain->precision]);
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
    char *ensemble = ensemble_name(chain), *action = action_name(chain),
         *paths = lq_shapes_text(&chain->shapes);
    lq_header_set(header, "ensemble", "%s", ensemble);
    lq_header_set(header, "chain", "%016" PRIx64, chain->key);
    lq_header_set(header, "config", "0");
    lq_header_set(header, "action", "%s", action);
    lq_header_set(header, "paths", "%s", paths);
    free(paths);
    free(action);
    free(ensemble);
    if (chain->action_file)
        lq_header_set(header, "action_file", "%s", chain->action_file);
    lq_header_set(header, "beta", "%s", lq_real_text(chain->beta).text);
    lq_header_set(header, "algorithm", "%s", lq_algorithm_names[chain->algorithm]);
    if (chain->algorithm == LQ_HMC) {
        lq_header_set(header, "integrator", "%s", lq_integrator_names[chain->integrator]);
        lq_header_set(header, "trajectory", "%s", lq_real_text(chain->trajectory).text);
        lq_header_set(header, "steps", "%" PRIu64, chain->steps);
    } else {
        lq_header_set(header, "overrelax", "%" PRIu64, chain->overrelax);
    }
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

static int find_in_header(const lq_header *header, const char *key, const char *const *names)
{
    return lq_header_get(header, key) ? lq_find_name(names, lq_header_get(header, key)) : -1;
}

static lq_error read_algorithm(const lq_header *header, lq_chain *chain)
{
    if (chain->algorithm == LQ_HEATBATH)
        return lq_header_get_unsigned(header, "overrelax", &chain->overrelax);
    chain->integrator = find_in_header(header, "integrator", lq_integrator_names);
    if (chain->integrator < 0)
        return lq_fail(LQ_FAILURE, "the header names no integrator that lq-gen has");
    LQ_TRY(lq_header_get_real(header, "trajectory", &chain->trajectory));
    return lq_header_get_unsigned(header, "steps", &chain->steps);
}

lq_error lq_recognise_chain(const lq_record *record, lq_chain *chain)
{
    const lq_header *header = &record->header;
    const char *paths = lq_header_get(header, "paths");
    lq_links links;
    LQ_TRY(lq_record_links(record, &links));
    *chain = (lq_chain){links.extents,
                        links.precision,
                        .action = find_in_header(header, "action", lq_action_names),
                        .action_file = lq_header_get(header, "action_file"),
                        .algorithm = find_in_header(header, "algorithm", lq_algorithm_names),
                        .start = lq_header_get(header, "start")};
    if (links.foreign || !chain->start || !paths || chain->algorithm < 0)
        return lq_fail(
            LQ_FAILURE,
            "the field is not from a chain of lq-gen; --start begins a new chain from it");
    if (lq_header_get(header, "gauge") || lq_header_get(header, "smearing") ||
        lq_header_get(header, "flow"))
        return lq_fail(LQ_FAILURE, "the field was gauge-fixed or smeared, so it no longer is the "
                                   "chain's; --start begins a new chain from it");
    LQ_TRY(read_key(header, &chain->key));
    LQ_TRY(lq_error_at(lq_parse_shapes(paths, &chain->shapes), "the header's paths"));
    LQ_TRY(read_algorithm(header, chain));
    LQ_TRY(lq_header_get_real(header, "beta", &chain->beta));
    LQ_TRY(lq_header_get_unsigned(header, "seed", &chain->seed));
    LQ_TRY(lq_header_get_unsigned(header, "thermalize", &chain->thermalize));
    LQ_TRY(lq_header_get_unsigned(header, "every", &chain->every));
    if (chain->beta < 0 || chain->every == 0)
        return lq_fail(LQ_FAILURE, "the header's beta or every is out of range");
    return NULL;
}
