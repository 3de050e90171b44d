#include "ising/job/couplings.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/table.h"
#include "table/reader.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t line;
    uint32_t from, to;
    int8_t coupling;
} listed_bond;

/* How the sites are counted shows only at the end, so the bonds wait here. */
typedef struct {
    ising_shape shape;
    listed_bond *bonds;
    uint32_t count, first_site;
    size_t columns[3];
} bond_list;

#define LATTICE "-L %u --dimensions %u"

static const char *const column_names[] = {"i", "j", "J", NULL};

/* By name if the header has all three, and otherwise by place. */
static lq_error find_columns(const lq_row *row, size_t columns[3])
{
    unsigned named = 0;
    for (size_t column = 0; column < row->columns; column++) {
        int name = lq_find_name(column_names, row->names[column]);
        if (name >= 0) {
            columns[name] = column;
            named |= 1u << name;
        }
    }
    for (size_t i = 0; named != 7 && i < 3; i++)
        columns[i] = i;
    if (named != 7 && row->columns != 3)
        return lq_fail(LQ_FAILURE, "there are %zu columns, where a bond has 3: i j J",
                       row->columns);
    return NULL;
}

static lq_error take_bond(lq_row *row, void *context)
{
    bond_list *list = context;
    ising_shape shape = list->shape;
    const size_t *columns = list->columns;
    double cell[3];
    if (row->starts_table)
        LQ_TRY(find_columns(row, list->columns));
    for (size_t i = 0; i < 3; i++)
        LQ_TRY(lq_row_number(row, columns[i], &cell[i]));
    for (size_t i = 0; i < 2; i++)
        if (cell[i] < 0 || cell[i] > shape.sites || cell[i] != floor(cell[i]))
            return lq_fail(LQ_FAILURE, "'%s' is not one of the %u sites of " LATTICE,
                           row->cells[columns[i]].text, shape.sites, shape.length,
                           shape.dimensions);
    if (fabs(cell[2]) != 1)
        return lq_fail(LQ_FAILURE, "the coupling '%s' is neither 1 nor -1",
                       row->cells[columns[2]].text);
    if (list->count == lq_ising_bonds(shape))
        return lq_fail(LQ_FAILURE, "there are more than the %u bonds of " LATTICE, list->count,
                       shape.length, shape.dimensions);
    list->bonds[list->count++] =
        (listed_bond){row->line, (uint32_t)cell[0], (uint32_t)cell[1], (int8_t)cell[2]};
    if (cell[0] == 0 || cell[1] == 0)
        list->first_site = 0;
    return NULL;
}

/* At L = 2 two bonds join each pair of neighbours, and either may be listed first. */
static lq_error place_bond(listed_bond bond, uint32_t first_site, lq_ising_model *model)
{
    ising_shape shape = model->shape;
    uint32_t ends[2] = {bond.from - first_site, bond.to - first_site};
    const char *fault = "are not neighbours";
    if (ends[0] == shape.sites || ends[1] == shape.sites)
        return lq_fail(LQ_FAILURE, "there is no site %u if they are counted from 0", shape.sites);
    for (int end = 0; end < 2; end++)
        for (uint32_t axis = 0; axis < shape.dimensions; axis++) {
            if (lq_ising_neighbour(shape, ends[end], axis, 1) != ends[1 - end])
                continue;
            int8_t *coupling = &model->couplings[shape.dimensions * ends[end] + axis];
            if (*coupling == 0) {
                *coupling = bond.coupling;
                return NULL;
            }
            fault = "already have their bond";
        }
    return lq_fail(LQ_FAILURE, "sites %u and %u %s", bond.from, bond.to, fault);
}

static lq_error place_bonds(const bond_list *list, lq_ising_model *model)
{
    ising_shape shape = model->shape;
    if (list->count < lq_ising_bonds(shape))
        return lq_fail(LQ_FAILURE, "there are %u bonds, but " LATTICE " has %u", list->count,
                       shape.length, shape.dimensions, lq_ising_bonds(shape));
    LQ_TRY(lq_ising_allocate_couplings(model));
    memset(model->couplings, 0, list->count);
    for (const listed_bond *bond = list->bonds; bond < list->bonds + list->count; bond++)
        LQ_TRY(
            lq_error_at(place_bond(*bond, list->first_site, model), "line %" PRIu64, bond->line));
    return NULL;
}

lq_error lq_ising_read_couplings(const char *path, lq_ising_model *model)
{
    bond_list list = {.shape = model->shape, .first_site = 1};
    LQ_TRY(lq_allocate(lq_ising_bonds(model->shape) * sizeof *list.bonds, "the list of bonds",
                       (void **)&list.bonds));
    lq_error error = lq_read_tables((const char *[]){path, NULL}, false, take_bond, &list);
    error = error ? error : lq_error_at(place_bonds(&list, model), "%s", path);
    free(list.bonds);
    return error;
}

lq_error lq_ising_write_couplings(const char *path, const char *history,
                                  const lq_ising_model *model)
{
    ising_shape shape = model->shape;
    lq_table table = {0};
    LQ_TRY(lq_output_open(path, LQ_TEXT, &table.output));
    lq_table_comment(&table, history);
    lq_table_header(&table, column_names);
    for (uint32_t bond = 0; bond < lq_ising_bonds(shape); bond++) {
        uint32_t site = bond / shape.dimensions;
        lq_table_unsigned(&table, site);
        lq_table_unsigned(&table, lq_ising_neighbour(shape, site, bond % shape.dimensions, 1));
        lq_table_real(&table, model->couplings ? model->couplings[bond] : 1);
        lq_table_end_row(&table);
    }
    return lq_table_close(&table, NULL);
}
