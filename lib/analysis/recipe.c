#include "analysis/recipe.h"

#include "core/memory.h"
#include "core/text.h"
#include "stats/derive.h"
#include "stats/physics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

lq_option *lq_recipe_options(lq_recipe *r, const lq_option *own)
{
    *r = (lq_recipe){.errors = {.s_factor = 2, .resamples = 1000}, .period = NAN};
    const lq_option shared[] = {
        {"s-factor", 0, "S", "the window's S; 0 ignores autocorrelation [2]",
         .real = &r->errors.s_factor, .max = 1000},
        {"tau-exp", 0, "TAU", "attach a tail that decays in TAU steps [0, none]",
         .real = &r->errors.tau_exp, .max = 1e15},
        {"drop", 0, "N", "leave out the first N configurations of each chain [0]",
         .count = &r->load.drop},
        {"by", 0, "COLUMN", "take each value of COLUMN for an ensemble", .list = &r->load.by},
        {"ignore", 0, "COLUMN", "leave out COLUMN", .list = &r->load.ignore},
        {"ensemble", 0, "NAME", "the ensemble of rows that name none", .text = &r->load.ensemble},
        {"partial", 0, NULL, "accept a table whose tool did not finish", .flag = &r->load.partial},
        {"derive", 0, "NAME=EXPR", "add a function of means, such as r={a}/{b}",
         .list = &r->derive},
        {"effective-mass", 0, "NAME", "add the effective mass of a correlator",
         .list = &r->effective_masses},
        {"period", 0, "T", "time extent, where the table gives none; 0 for no period",
         .real = &r->period},
        {"scale", 0, NULL, "add t0 and w0, from flow_t2e", .flag = &r->scale},
        {"creutz", 0, NULL, "add Creutz ratios, from wilson_loop", .flag = &r->creutz},
        {"potential", 0, NULL, "add the static potential, from wilson_loop", .flag = &r->potential},
        {0},
    };
    size_t count = 0;
    while (own[count].name)
        count++;
    lq_option *all = lq_new(count * sizeof *own + sizeof shared);
    memcpy(mempcpy(all, own, count * sizeof *own), shared, sizeof shared);
    return all;
}

static lq_error parse_definition(const char *text, lq_definition *definition)
{
    text += strspn(text, " ");
    const char *equals = text + strcspn(text, "=[{");
    if (*equals == '[' && strchr(equals, ']'))
        equals = strchrnul(strchr(equals, ']'), '=');
    int length = (int)(equals - text);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    if (*equals != '=' || length == 0)
        return lq_fail(LQ_USAGE, "--derive: '%.60s' is not NAME=EXPRESSION", text);
    definition->name = lq_format("%.*s", length, text);
    return lq_error_at(lq_parse_expression(equals + 1, &definition->expression), "--derive %s",
                       definition->name);
}

lq_error lq_start_recipe(lq_recipe *recipe, const lq_command *command)
{
    size_t room = 0;
    for (const char **text = recipe->derive; text && *text; text++) {
        recipe->definitions = lq_reach(recipe->definitions, &room, recipe->definition_count,
                                       sizeof *recipe->definitions);
        LQ_TRY(parse_definition(*text, &recipe->definitions[recipe->definition_count++]));
    }
    return lq_load_dataset(command->inputs, &recipe->load, &recipe->data);
}

void lq_clear_recipe(lq_recipe *recipe)
{
    for (size_t i = 0; i < recipe->definition_count; i++) {
        free(recipe->definitions[i].name);
        lq_free_expression(recipe->definitions[i].expression);
    }
    free(recipe->definitions);
    lq_clear_dataset(&recipe->data);
}

const char *lq_option_for_measurements(const lq_recipe *r)
{
    const struct {
        const char *name;
        bool given;
    } options[] = {{"--tau-exp", r->errors.tau_exp > 0},
                   {"--drop", r->load.drop > 0},
                   {"--by", r->load.by},
                   {"--ignore", r->load.ignore},
                   {"--ensemble", r->load.ensemble},
                   {"--derive", r->derive},
                   {"--effective-mass", r->effective_masses},
                   {"--scale", r->scale},
                   {"--creutz", r->creutz},
                   {"--potential", r->potential}};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        if (options[i].given)
            return options[i].name;
    return NULL;
}

static const lq_definition *definition_of(const lq_recipe *recipe, const char *name)
{
    for (size_t i = 0; i < recipe->definition_count; i++)
        if (strcmp(recipe->definitions[i].name, name) == 0)
            return &recipe->definitions[i];
    return NULL;
}

/* Those of the curve just defined, or with NULL those of measured curves. */
static lq_error add_effective_masses(const lq_recipe *recipe, const lq_definition *defined,
                                     lq_catalog *catalog)
{
    for (const char **name = recipe->effective_masses; name && *name; name++)
        if (definition_of(recipe, *name) == defined)
            LQ_TRY(lq_error_at(lq_add_effective_mass(catalog, *name, recipe->period),
                               "--effective-mass"));
    return NULL;
}

lq_error lq_follow_recipe(const lq_recipe *recipe, lq_pool *pool, const lq_series *weight,
                          lq_catalog *catalog)
{
    *catalog = lq_make_catalog(pool, weight);
    if (recipe->scale)
        LQ_TRY(lq_error_at(lq_add_flow_scales(catalog), "--scale"));
    if (recipe->creutz)
        LQ_TRY(lq_error_at(lq_add_creutz_ratios(catalog), "--creutz"));
    if (recipe->potential)
        LQ_TRY(lq_error_at(lq_add_potential(catalog), "--potential"));
    LQ_TRY(add_effective_masses(recipe, NULL, catalog));
    for (size_t i = 0; i < recipe->definition_count; i++) {
        const lq_definition *d = &recipe->definitions[i];
        LQ_TRY(lq_error_at(lq_derive(catalog, d->name, d->expression, recipe->period),
                           "--derive %s", d->name));
        LQ_TRY(add_effective_masses(recipe, d, catalog));
    }
    return NULL;
}

void lq_write_history(lq_table *table, const lq_recipe *recipe, const lq_command *command)
{
    for (size_t i = 0; i < recipe->data.history_lines; i++)
        lq_table_comment(table, recipe->data.history[i]);
    char *own = lq_command_history(command);
    lq_table_comment(table, own);
    free(own);
}

lq_error lq_close_report(lq_table *table, lq_error error)
{
    if (table->output && isatty(fileno(table->output->file)))
        return lq_output_close(table->output, error);
    return lq_table_close(table, error);
}

lq_error lq_error_in(const lq_recipe *recipe, const lq_ensemble *ensemble, lq_error error)
{
    return recipe->data.count > 1 && ensemble->name ? lq_error_at(error, "%s", ensemble->name)
                                                    : error;
}
