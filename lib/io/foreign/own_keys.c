#include "io/foreign/own_keys.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>

static const char *const KEYS[] = {"smearing",
                                   "flow",
                                   "flow_action",
                                   "gauge",
                                   "anneal",
                                   "copies",
                                   "flips",
                                   "copy",
                                   "basis",
                                   "source",
                                   "source.number",
                                   "source.position",
                                   "source.time",
                                   "source.spin",
                                   "source.colour",
                                   "solution.kappa",
                                   "solution.mu",
                                   "solution.csw",
                                   "solution.links",
                                   "solution.residual",
                                   "solution.iterations",
                                   NULL};

/* All that lq puts into those, and nothing that XML or a NERSC header would have to escape. */
static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-.:=_";

char *lq_own_keys_text(const lq_header *header)
{
    char *text = lq_format("%s", "");
    for (const char *const *key = KEYS; *key; key++) {
        const char *value = lq_header_get(header, *key);
        if (value && value[strspn(value, PLAIN)] == '\0')
            lq_append(&text, "%s%s=%s", *text ? " " : "", *key, value);
    }
    return text;
}

void lq_restore_own_keys(const char *text, lq_header *header)
{
    for (size_t length; text && (length = strspn(text += strspn(text, " "), PLAIN));
         text += length) {
        char *value = lq_format("%.*s", (int)length, text), *key = strsep(&value, "=");
        if (value && lq_find_name(KEYS, key) >= 0)
            lq_header_set(header, key, "%s", value);
        free(key);
    }
}
