/* The work of lq-stat. */
#ifndef LQ_ANALYSIS_STAT_H
#define LQ_ANALYSIS_STAT_H

#include "analysis/scan.h"

/* Analyses each ensemble of a started recipe, and then writes the table. */
LQ_CHECKED lq_error lq_write_statistics(const lq_recipe *recipe, lq_betas betas,
                                        const lq_command *command, lq_table *table);

#endif
