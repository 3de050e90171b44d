#include "plot/legend.h"

#include "core/log.h"
#include "core/memory.h"
#include "core/text.h"
#include "stats/names.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_IN_LEGEND = 16 };

static bool has_part(const char *list, const char *part)
{
    size_t length = strlen(part);
    for (const char *at = list; (at = strstr(at, part)); at++)
        if ((at == list || at[-1] == ',') && (at[length] == ',' || !at[length]))
            return true;
    return false;
}

/* Keeps those parts of a comma-separated list that are in the other, or those that are not. */
static void sift(char **list, const char *other, bool in_other)
{
    char *rest = *list, *kept = lq_format("%s", "");
    for (char *part; (part = strsep(&rest, ","));)
        if (*part && has_part(other, part) == in_other)
            lq_append(&kept, "%s%s", *kept ? "," : "", part);
    free(*list);
    *list = kept;
}

static void add_entry(lq_panel *panel, const lq_trace *trace, const char *title)
{
    char *label = lq_pairs_of(strchr(trace->title.name, '[') ? trace->title.name : "", NULL);
    lq_append(&label, ",%s", trace->title.source);
    sift(&label, title, false);
    panel->entries = lq_resize(panel->entries, (panel->count + 1) * sizeof *panel->entries);
    panel->entries[panel->count++] = (lq_entry){trace, label, 0};
}

static void name_panel(lq_panel *panel)
{
    char *common = lq_format("%s", panel->entries->label);
    for (size_t i = 1; i < panel->count; i++)
        sift(&common, panel->entries[i].label, true);
    lq_dictionary labels = {0};
    for (lq_entry *entry = panel->entries; entry < panel->entries + panel->count; entry++) {
        sift(&entry->label, common, false);
        entry->colour = lq_number_of(&labels, entry->label);
    }
    panel->y_label = lq_base_of(panel->entries->trace->title.name);
    for (lq_entry *entry = panel->entries; entry < panel->entries + panel->count; entry++)
        if (labels.count > 1 && !*entry->label)
            lq_append(&entry->label, "%s", panel->y_label);
    panel->title = common;
    lq_clear_dictionary(&labels);
}

static void measure_legend(lq_panel *panel)
{
    bool complete = true;
    for (const lq_entry *entry = panel->entries; entry < panel->entries + panel->count; entry++) {
        size_t width = strlen(entry->trace->note ? entry->trace->note : entry->label);
        panel->widest_label = width > panel->widest_label ? width : panel->widest_label;
        panel->labelled += width > 0;
        complete &= strcmp(entry->trace->title.source, LQ_OTHER_RUNS) != 0;
    }
    if (!complete || panel->labelled > MOST_IN_LEGEND)
        panel->labelled = 0;
}

/* They then lie under the points. */
static void put_curves_first(lq_panel *panel)
{
    for (size_t i = 0, curves = 0; i < panel->count; i++) {
        lq_entry entry = panel->entries[i];
        if (entry.trace->title.style != LQ_FITTED_CURVE)
            continue;
        memmove(&panel->entries[curves + 1], &panel->entries[curves], (i - curves) * sizeof entry);
        panel->entries[curves++] = entry;
    }
}

lq_page lq_lay_out(const lq_figure *figure)
{
    lq_page page = {.title = lq_format("%s", figure->traces->title.source)};
    for (size_t i = 1; i < figure->count; i++)
        sift(&page.title, figure->traces[i].title.source, true);
    lq_dictionary panels = {0};
    for (const lq_trace *trace = figure->traces; trace < figure->traces + figure->count; trace++) {
        char *key = lq_base_of(trace->title.name);
        lq_append(&key, "\n%s", trace->title.x_label);
        size_t place = lq_number_of(&panels, key);
        free(key);
        if (place < LQ_MOST_PANELS)
            add_entry(&page.panels[place], trace, page.title);
    }
    page.count = panels.count < LQ_MOST_PANELS ? panels.count : LQ_MOST_PANELS;
    if (panels.count > page.count)
        lq_warning("these are the first %zu of %zu observables; --observable picks others",
                   page.count, panels.count);
    lq_clear_dictionary(&panels);
    for (size_t i = 0; i < page.count && page.panels[i].entries; i++) {
        name_panel(&page.panels[i]);
        put_curves_first(&page.panels[i]);
        measure_legend(&page.panels[i]);
    }
    return page;
}

void lq_clear_page(lq_page *page)
{
    for (lq_panel *panel = page->panels; panel < page->panels + page->count; panel++) {
        for (size_t i = 0; i < panel->count; i++)
            free(panel->entries[i].label);
        free(panel->entries);
        free(panel->y_label);
        free(panel->title);
    }
    free(page->title);
}
