/* Times the sweeps of the main pipeline on fields at beta = 6 that are already on the device. */
#include "core/command.h"
#include "field/gauge_field.h"
#include "gauge/orbit.h"
#include "gauge/traces.h"
#include "gauge/update.h"
#include "tests/bench/timing.h"

#include <stdio.h>

enum { KEY = 1 };
static const double BETA = 6;

static lq_error heatbath(lq_su3_field *links, uint64_t number)
{
    return lq_heatbath_sweep(&(lq_heatbath){.beta = BETA}, links, KEY, number);
}

static lq_error overrelaxation(lq_su3_field *links, uint64_t number)
{
    (void)number;
    return lq_overrelaxation_sweep(&(lq_heatbath){0}, links);
}

static lq_error update(lq_su3_field *links, uint64_t number)
{
    return lq_update_links(&(lq_heatbath){.beta = BETA}, links, 4, KEY, number);
}

static lq_error plaquette(lq_su3_field *links, uint64_t number)
{
    double traces[2];
    (void)number;
    return lq_traces(links, &traces[0], &traces[1]);
}

static lq_su3_field transformation;

static lq_error annealing(lq_su3_field *links, uint64_t number)
{
    lq_orbit orbit = {links, &transformation, .gauge = LQ_LANDAU};
    lq_fix_arguments arguments = {.temperature = 0.4, .key = KEY, .sweep = number};
    return lq_orbit_sweep(&orbit, lq_run_heat_gauge, arguments);
}

static lq_error time_lattice(lq_command *command, const char *size, lq_gauge_field *field)
{
    lq_device device;
    lq_extents extents;
    LQ_TRY(lq_choose_device(command->device, true, &device));
    LQ_TRY(lq_parse_extents(size, LQ_USAGE, &extents));
    LQ_TRY(lq_gauge_field_prepare(field, device, extents, command->precision));
    LQ_TRY(lq_su3_field_set_unit(&field->links));

    LQ_TRY(lq_su3_field_create(field->lattice, command->precision, 1, &transformation));
    LQ_TRY(lq_su3_field_set_unit(&transformation));

    timed_step *steps[] = {update, update, heatbath, overrelaxation, plaquette, annealing};
    double seconds[6]; /* the first only thermalises */
    for (int i = 0; i < 6; i++)
        LQ_TRY(median_seconds(steps[i], &field->links, &seconds[i]));
    lq_su3_field_free(&transformation);
    printf("%-4s %-7s %-12s %12.4f", lq_device_name(device), lq_precision_names[command->precision],
           lq_extents_text(extents).text, 1e9 * seconds[1] / (5 * 4 * (double)lq_volume(extents)));
    for (int i = 1; i < 6; i++)
        printf(" %10.4f", 1e3 * seconds[i]);
    printf("\n");
    return NULL;
}

static lq_error run(lq_command *command, void *unused)
{
    (void)unused;
    lq_gauge_field field = {0};
    lq_error error = NULL;
    printf("%38s %10s %10s %10s %10s %10s\n", "ns per link, and ms:", "1+4 sweeps", "heat bath",
           "overrelax", "plaquette", "annealing");
    for (const char *const *size = command->inputs; !error && *size; size++)
        error = time_lattice(command, *size, &field);
    lq_gauge_field_free(&field);
    return error;
}

int main(int argc, char **argv)
{
    lq_command command = {.name = "time-sweeps",
                          .summary = "Time the sweeps of the main pipeline.",
                          .operands = "EXTENTS...",
                          .example = "time-sweeps --device gpu 16 32 48x48x48x96",
                          .uses = LQ_USES_DEVICE | LQ_USES_PRECISION};
    return lq_command_main(&command, argc, argv, run, NULL);
}
